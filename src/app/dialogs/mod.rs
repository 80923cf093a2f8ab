//! What lies over the whole window.

mod import;
mod import_tree;
mod program;
mod shortcuts;

use egui::{Align2, Frame, Id, LayerId, Modal, Order, Ui};

use super::command::{Action, Dialog};
use super::pane::Pane;
use super::theme::{self, Palette};

pub fn show(ui: &Ui, pane: &mut Pane<'_>) {
    if pane.state.dialog != Some(Dialog::ImportOptions) {
        import::forget(ui);
    }
    if let Some(dialog) = pane.state.dialog {
        let frame = Frame::popup(ui.style()).inner_margin(18).corner_radius(8);
        let modal =
            Modal::new(Id::unique(("dialog", dialog))).frame(frame).show(ui, |ui| match dialog {
                Dialog::Shortcuts => shortcuts::show(ui),
                Dialog::ImportOptions => import::show(ui, pane),
                Dialog::ImportTree => import_tree::show(ui, pane),
                Dialog::Program(side) => program::show(ui, pane, side),
            });
        if modal.should_close() {
            pane.act(Action::Dismiss);
        }
    }
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let (palette, window) = (Palette::of(ui), ui.content_rect());
        let painter = ui.layer_painter(LayerId::new(Order::Foreground, Id::unique("drop")));
        painter.rect_filled(window, 0.0, palette.canvas.gamma_multiply(0.8));
        painter.text(
            window.center(),
            Align2::CENTER_CENTER,
            "Drop to open",
            theme::bold(22.0),
            palette.strong,
        );
    }
}
