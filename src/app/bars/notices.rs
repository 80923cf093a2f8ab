//! Lines under the toolbar: errors, and what must not be overlooked.

use egui::{Align, Color32, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, Ui};

use crate::app::command::Action;
use crate::app::pane::Pane;
use crate::app::side::Side;
use crate::app::state::Notice;
use crate::app::theme::Palette;
use crate::app::widgets::quiet_button;

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let (state, palette) = (pane.state, Palette::of(ui));
    for side in Side::BOTH {
        if let Some(problem) = state.model.problem(side) {
            let stale = if state.tree(side).is_some() { " shows its last good build" } else { "" };
            line(
                ui,
                ("problem", side),
                palette.error,
                &format!("{side}{stale}: {problem}"),
                |_| {},
            );
        } else if let Some(fault) =
            state.tree(side).and_then(|tree| tree.case.author()?.edits()?.fault)
        {
            let text = format!("{side} has the fault {fault} planted. {}", fault.description());
            line(ui, ("fault", side), palette.warning, &text, |_| {});
        }
        // A hunt speaks only of the tree that it ended with, so its line goes when that tree does.
        if let Some(repeats) = state.model.judged(side).and_then(|tree| tree.repeats) {
            let colour = if repeats.failures > 0 { palette.error } else { palette.good };
            line(ui, ("hunt", side), colour, &format!("{side}: {repeats}"), |_| {});
        }
    }
    let unrelated = state.model.current_comparison().and_then(|it| it.different_instances.as_ref());
    let unrelated = unrelated.map(|how| format!("{how}, so their costs do not compare."));
    for (place, text) in state.not_checked().into_iter().chain(unrelated).enumerate() {
        line(ui, ("caveat", place), palette.warning, &text, |_| {});
    }
    let (colour, text) = match &state.notice {
        Some(Notice::Information(text)) => (palette.good, text),
        Some(Notice::Error(text) | Notice::NoPlayback(text)) => (palette.error, text),
        None => return,
    };
    line(ui, "notice", colour, text, |ui| {
        if ui.add(quiet_button("Dismiss")).clicked() {
            pane.act(Action::Dismiss);
        }
    });
}

fn line(
    ui: &mut Ui,
    id: impl egui::AsIdSalt,
    colour: Color32,
    text: &str,
    controls: impl FnOnce(&mut Ui),
) {
    let fill = Palette::of(ui).panel.lerp_to_gamma(colour, 0.16);
    // A compiler's message has several lines, which point at a column.
    let text =
        if text.contains('\n') { RichText::new(text).monospace() } else { RichText::new(text) };
    Panel::top(id).frame(Frame::NONE.fill(fill).inner_margin(Margin::symmetric(12, 4))).show(
        ui,
        |ui| {
            ui.allocate_ui_with_layout(
                egui::vec2(ui.available_width(), 0.0),
                Layout::right_to_left(Align::Min),
                |ui| {
                    controls(ui);
                    ScrollArea::vertical().min_scrolled_height(160.0).max_height(160.0).show(
                        ui,
                        |ui| {
                            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                                ui.add_space(2.0);
                                ui.add(
                                    Label::new(text.color(Palette::of(ui).strong))
                                        .wrap()
                                        .selectable(true),
                                );
                            });
                        },
                    );
                },
            );
        },
    );
}
