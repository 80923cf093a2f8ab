//! The menus.

use egui::{Atom, Button, Ui, vec2};

use crate::app::command::{Action, Command, MENUS};
use crate::app::pane::Pane;
use crate::app::widgets::quiet_button;
use crate::case::Source;

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (name, groups) in MENUS {
            egui::containers::menu::MenuButton::from_button(quiet_button(*name)).ui(ui, |ui| {
                ui.set_min_width(220.0);
                for (place, group) in groups.iter().enumerate() {
                    if place > 0 {
                        ui.separator();
                    }
                    for &command in *group {
                        entry(ui, pane, command);
                        if command == Command::Open {
                            ui.menu_button((tick_room(), "Open recent"), |ui| {
                                recent_files(ui, pane)
                            });
                        }
                    }
                }
            });
        }
    });
}

fn tick_room() -> Atom<'static> {
    egui::AtomExt::atom_size(Atom::default(), vec2(12.0, 12.0))
}

fn entry(ui: &mut Ui, pane: &mut Pane<'_>, command: Command) {
    let spec = command.spec();
    let tick = match pane.state.is_on(command) {
        Some(true) => egui::AtomExt::atom_size("✓", vec2(12.0, 12.0)),
        _ => tick_room(),
    };
    let button = Button::new((tick, spec.name)).shortcut_text(command.shortcut_text(ui));
    let response = ui.add_enabled(pane.state.allows(command), button).accessible_name(spec.name);
    if response.on_hover_text(spec.help).clicked() {
        pane.act(command);
    }
}

fn recent_files(ui: &mut Ui, pane: &mut Pane<'_>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let recent = &pane.state.preferences.recent;
    if recent.is_empty() {
        ui.weak("No file has been opened yet");
    }
    for file in recent {
        let name = crate::app::format::file_name(file);
        if ui.button(name).on_hover_text(file.display().to_string()).clicked() {
            pane.act(Action::Open(Source::File(file.clone())));
        }
    }
}
