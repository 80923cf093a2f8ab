//! What a pane is given: the state to read, and somewhere to say what the user asked for.

use egui::{Button, Response, Ui};

use super::command::{Action, Command};
use super::side::{Side, SideNode};
use super::state::State;
use crate::tlas::NodeIndex;

/// Panes change nothing. The window applies their actions once all of them are drawn.
pub struct Pane<'a> {
    pub state: &'a State,
    pub actions: Vec<Action>,
}

impl Pane<'_> {
    pub fn act(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }

    /// Adds a button that runs a command, and has its tooltip, its shortcut and its state.
    pub fn button(&mut self, ui: &mut Ui, command: Command, button: Button<'_>) {
        let spec = command.spec();
        let button = match self.state.is_on(command) {
            Some(true) => button.selected(true).frame_when_inactive(true),
            _ => button,
        };
        let response = ui.add_enabled(self.state.allows(command), button);
        let response = response.accessible_name(spec.name).on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.strong(spec.name);
                ui.weak(command.shortcut_text(ui));
            });
            ui.label(spec.help);
        });
        if response.clicked() {
            self.act(command);
        }
    }

    /// A click on something that stands for a node selects it, and a double click flies there.
    pub fn select_on_click(&mut self, response: &Response, side: Side, node: NodeIndex) {
        if response.clicked() {
            self.act(Action::Select(SideNode { side, node }));
        }
        if response.double_clicked() {
            self.act(Command::FrameSelection);
        }
    }
}
