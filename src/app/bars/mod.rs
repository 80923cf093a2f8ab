//! The bars above and below the panes.

mod menus;
mod notices;
mod scene;
mod sides;
mod status;

use egui::{Align, Button, Frame, Layout, Margin, Panel, RichText, Ui};

use super::command::{Action, Command};
use super::pane::Pane;
use super::preferences::Tab;
use super::side::Side;
use super::theme::{self, Palette};
use super::{format, widgets};

/// The menus and the toolbar share a row if there is this much room, and more for long names.
const ONE_ROW: f32 = 1065.0;
const LETTER_WIDTH: f32 = 6.5;

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let model = &pane.state.model;
    let names = [
        scene::name(&model.request.scene.source),
        model.side_name(Side::A),
        model.side_name(Side::B),
    ];
    let letters: usize =
        names.iter().map(|name| name.chars().count().min(format::LONGEST_NAME)).sum();
    let frame = Frame::NONE.fill(Palette::of(ui).chrome);
    Panel::top("toolbar").frame(frame.inner_margin(Margin::symmetric(8, 6))).show(ui, |ui| {
        if ui.available_width() >= ONE_ROW + LETTER_WIDTH * letters as f32 {
            ui.horizontal(|ui| {
                menus::show(ui, pane);
                ui.separator();
                tools(ui, pane);
                outcome(ui, pane);
            });
        } else {
            ui.horizontal(|ui| {
                menus::show(ui, pane);
                outcome(ui, pane);
            });
            ui.horizontal(|ui| tools(ui, pane));
        }
    });
    notices::show(ui, pane);
    Panel::bottom("status").frame(frame.inner_margin(Margin::symmetric(10, 2))).show(ui, |ui| {
        status::show(ui, pane);
    });
}

fn tools(ui: &mut Ui, pane: &mut Pane<'_>) {
    scene::show(ui, pane);
    ui.separator();
    for side in Side::BOTH {
        sides::show(ui, pane, side);
    }
    ui.separator();
    let views = [
        (Command::ShowA, "A"),
        (Command::ShowB, "B"),
        (Command::Split, "Split"),
        (Command::Overlay, "Overlay"),
    ];
    widgets::joined(ui, views, |ui, (command, label), corners| {
        pane.button(ui, command, Button::new(label).corner_radius(corners));
    });
}

/// The judge's verdict on both sides. It says "valid" only of what has been judged as asked.
fn outcome(ui: &mut Ui, pane: &mut Pane<'_>) {
    let (state, palette) = (pane.state, Palette::of(ui));
    let errors = state.errors();
    let judged = Side::BOTH.map(|side| state.model.judged(side).is_some());
    let is_building = Side::BOTH.into_iter().any(|side| state.model.is_building(side));
    let has_gaps = !state.not_checked().is_empty();
    let (verdict, colour) = match judged {
        _ if errors > 0 => {
            (format!("✗ {}", format::counted(errors, "error", "errors")), palette.error)
        }
        [true, true] if state.model.ray_checks.is_pending() => {
            ("Tracing rays…".into(), palette.weak)
        }
        [true, true] if has_gaps => ("○ Partly checked".into(), palette.warning),
        [true, true] => ("✓ Valid".into(), palette.good),
        _ if is_building && (judged == [false; 2] || has_gaps) => {
            ("Building…".into(), palette.weak)
        }
        [true, false] | [false, true] if is_building => {
            let [done, other] = if judged[Side::A] { Side::BOTH } else { [Side::B, Side::A] };
            (format!("{done} valid, {other} building…"), palette.weak)
        }
        [false, false] => ("Not judged".into(), palette.weak),
        [a, _] => (format!("{} not judged", if a { Side::B } else { Side::A }), palette.warning),
    };
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let verdict = RichText::new(verdict).font(theme::bold(12.5)).color(colour);
        let button = Button::new(verdict).fill(colour.gamma_multiply(0.14)).corner_radius(10);
        let help = "Whether each tree holds every instance once, in boxes that are the exact union \
            of their children. Click for the findings.";
        if ui.add(button).on_hover_text(help).clicked() {
            pane.act(Action::OpenTab(Tab::Findings));
        }
    });
}
