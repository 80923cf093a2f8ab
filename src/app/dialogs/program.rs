//! The window's form of `--builder-cmd`.

use egui::{Button, Id, Ui};

use crate::app::command::Action;
use crate::app::model::SideRequest;
use crate::app::pane::Pane;
use crate::app::side::Side;
use crate::app::widgets;
use crate::case::Settings;

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>, side: Side) {
    let id = Id::unique(("program", side));
    let current = || pane.state.model.request.side(side).settings()?.builder_cmd.clone();
    let mut command: String =
        ui.data(|data| data.get_temp(id)).or_else(current).unwrap_or_default();
    ui.set_width(560.0);
    ui.heading(format!("Build {side} with your program"));
    ui.weak(
        "It is run with no shell and two more arguments: a CSV file of the instances, and the file \
        to write the tree to. File › Import a tree has that tree's layout, and F5 runs it again.",
    );
    ui.add_space(8.0);
    let field = widgets::line_field(ui, "Program", &mut command, "such as ./my-builder --fast");
    let entered = widgets::is_entered(&field);
    if !entered && ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        let program = Some(command.trim().to_owned()).filter(|program| !program.is_empty());
        let clicked = ui.add_enabled(program.is_some(), Button::new("Build")).clicked();
        if program.is_some() && (clicked || entered) {
            let settings = Settings { builder_cmd: program, ..Settings::default() };
            pane.act(Action::Configure(side, SideRequest::Build(settings)));
            pane.act(Action::Rebuild(side));
            ui.close();
        }
        if ui.button("Close").clicked() {
            ui.close();
        }
    });
    ui.data_mut(|data| data.insert_temp(id, command));
}
