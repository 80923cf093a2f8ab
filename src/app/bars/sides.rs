//! The toolbar's choice of where a side's tree comes from.

use egui::{Button, RichText, Ui};

use crate::app::command::{Action, Dialog, Purpose};
use crate::app::model::SideRequest;
use crate::app::pane::Pane;
use crate::app::side::Side;
use crate::app::theme::Palette;
use crate::app::{format, widgets};
use crate::case::{Builder, Fault, Settings};

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>, side: Side) {
    let model = &pane.state.model;
    let current = model.request.side(side);
    widgets::badge(ui, side);
    let mut name = RichText::new(format::shortened(&model.side_name(side), format::LONGEST_NAME));
    if current.settings().is_some_and(|settings| settings.fault.is_some()) {
        name = name.color(Palette::of(ui).warning);
    }
    let list = widgets::drop_down(side, name).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let mut offer = |ui: &mut Ui, request: SideRequest, (name, help): (String, String)| {
            let why_not = model.why_no_gpu().filter(|_| request.needs_gpu());
            let entry =
                ui.add_enabled(why_not.is_none(), Button::selectable(request == *current, name));
            if entry
                .on_hover_text(help)
                .on_disabled_hover_text(why_not.unwrap_or_default())
                .clicked()
            {
                pane.act(Action::Configure(side, request));
            }
        };
        let scene = model.scene();
        let stored = scene.and_then(|scene| scene.stored.as_ref()).map(|_| SideRequest::Stored);
        let replay =
            scene.filter(|it| it.is_fixture()).map(|_| SideRequest::Build(Settings::default()));
        for (request, help) in [
            (stored, "The tree as the file holds it."),
            (replay, "A fresh build with the fixture's builder and shaders."),
            (model.request.users_own().cloned(), "What you chose last."),
        ] {
            if let Some(request) = request {
                offer(ui, request.clone(), (request.name(), help.into()));
            }
        }
        for builder in Builder::BUILT_IN {
            offer(ui, builder.clone().into(), format::described(builder));
        }
        ui.separator();
        ui.weak("Fault specimens");
        for fault in Fault::ALL {
            let settings = Settings { fault: Some(fault), ..Settings::default() };
            offer(ui, SideRequest::Build(settings), format::described(&fault));
        }
        ui.separator();
        for (action, name, help) in [
            (
                Action::Browse(Purpose::Shaders(side)),
                "Your shaders…",
                "A folder that `tlascope shaders DIR` wrote. Saving a file in it rebuilds.",
            ),
            (
                Action::OpenDialog(Dialog::Program(side)),
                "Your program…",
                "Any program that reads the instances and writes a tree.",
            ),
            (
                Action::Browse(Purpose::Dump(side)),
                "A tree dump…",
                "A tree that was built elsewhere, in any layout.",
            ),
        ] {
            if ui.selectable_label(false, name).on_hover_text(help).clicked() {
                pane.act(action);
            }
        }
    });
    list.response.accessible_name(format!("Builder of {side}"));
}
