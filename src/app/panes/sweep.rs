//! Every generator against every edge N, filling in as the sweep runs.

use egui::{Align2, Button, FontId, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::app::command::{Action, Command};
use crate::app::model::SweepRun;
use crate::app::pane::Pane;
use crate::app::preferences::Tab;
use crate::app::theme::Palette;
use crate::app::{format, widgets};
use crate::case::Source;
use crate::hunt::sweep::{Cell, Outcome, Subject};

const NAME_WIDTH: f32 = 78.0;
const OUTDATED_OPACITY: f32 = 0.4;

/// What goes at the right of the tab bar, from the right.
pub fn controls(ui: &mut Ui, pane: &mut Pane<'_>) {
    pane.button(ui, Command::Sweep, Button::new(format!("Sweep {}", pane.state.focus)));
    if let Some(run) = pane.state.model.debug.sweep_run() {
        let (cells, palette) = (run.cells(), Palette::of(ui));
        let failed = cells.iter().filter_map(|cell| cell.outcome.failure()).count();
        let is_partial = |cell: &&Cell| match &cell.outcome {
            Outcome::Passed(gaps) => !gaps.is_empty(),
            other => other.failure().is_none(),
        };
        let total = run.sweep.counts.len() * run.sweep.subjects.len();
        let mut score =
            format!("{}: {} of {total} run, {failed} failed", run.request.name(), cells.len());
        let partial = Some(cells.iter().filter(is_partial).count()).filter(|&count| count > 0);
        score.extend(partial.map(|count| format!(", {count} not fully checked")));
        score.extend(
            pane.state.model.debug.not_swept().iter().map(|gap| format!("; not checked: {gap}")),
        );
        let colour = if pane.state.model.is_outdated(run) {
            score = format!("Out of date, as {} has changed  ·  {score}", run.side);
            palette.warning
        } else if failed > 0 {
            palette.error
        } else {
            palette.text
        };
        ui.add(egui::Label::new(egui::RichText::new(score).color(colour)).truncate());
    }
}

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let Some(run) = pane.state.model.debug.sweep_run() else {
        let what = "A sweep checks the builder in focus on every generator at every edge N, and its sort and scan on their own.";
        return widgets::hint(ui, what);
    };
    let (subjects, counts) = (&run.sweep.subjects, &run.sweep.counts);
    let lines = subjects.len() as f32 + 1.0;
    let step = vec2(
        (ui.available_width() - NAME_WIDTH - 8.0) / counts.len() as f32,
        (ui.available_height() / lines).floor().clamp(10.0, 22.0),
    );
    if pane.state.model.is_outdated(run) {
        ui.multiply_opacity(OUTDATED_OPACITY);
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let (frame, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), lines * step.y), Sense::hover());
        let origin = frame.min + vec2(NAME_WIDTH, step.y);
        let (palette, font) = (Palette::of(ui), FontId::proportional(step.y.min(11.0)));
        let slot = |row: usize, column: usize| {
            Rect::from_min_size(origin + step * vec2(column as f32, row as f32), step)
        };
        for (column, count) in counts
            .iter()
            .enumerate()
            .filter(|(_, count)| **count == 0 || count.is_power_of_two() && **count > 2)
        {
            ui.painter().text(
                slot(0, column).center_top(),
                Align2::CENTER_BOTTOM,
                count,
                font.clone(),
                palette.weak,
            );
        }
        let cells = run.cells();
        for (row, subject) in subjects.iter().enumerate() {
            ui.painter().text(
                pos2(frame.left(), slot(row, 0).center().y),
                Align2::LEFT_CENTER,
                subject,
                font.clone(),
                palette.text,
            );
            for column in 0..counts.len() {
                // Cells end column by column.
                match cells.get(column * subjects.len() + row) {
                    Some(cell) => finished(ui, pane, run, cell, slot(row, column)),
                    None => {
                        _ = ui.painter().rect_filled(
                            slot(row, column).shrink(0.75),
                            1.5,
                            palette.raised,
                        )
                    }
                }
            }
        }
    });
}

/// A failure has a cross as well as its colour. A click opens the case.
fn finished(ui: &Ui, pane: &mut Pane<'_>, run: &SweepRun, cell: &Cell, slot: Rect) {
    let (palette, painter) = (Palette::of(ui), ui.painter());
    let response = ui.interact(
        slot,
        ui.make_persistent_id((cell.subject.to_string(), cell.count)),
        Sense::CLICK,
    );
    let fill = match &cell.outcome {
        Outcome::Failed(_) => palette.error,
        Outcome::Passed(gaps) if gaps.is_empty() => palette.good.gamma_multiply(0.45),
        Outcome::Passed(_) | Outcome::Refused(_) => palette.warning.gamma_multiply(0.45),
        Outcome::EditsUnused => palette.weak.gamma_multiply(0.45),
    };
    painter.rect_filled(
        slot.shrink(0.75),
        1.5,
        if response.hovered() { palette.strong } else { fill },
    );
    if cell.outcome.failure().is_some() {
        for arm in [vec2(2.5, 2.5), vec2(2.5, -2.5)] {
            painter.line_segment([slot.center() - arm, slot.center() + arm], (1.2, palette.canvas));
        }
    }
    let words = || {
        let outcome = match &cell.outcome {
            Outcome::Passed(gaps) if gaps.is_empty() => "passed".into(),
            Outcome::Passed(gaps) => format!("passed; not checked: {}", gaps.join("; ")),
            Outcome::EditsUnused => "uses none of the edited files".into(),
            Outcome::Failed(failure) => format!("failed: {}", failure.message),
            Outcome::Refused(why) => format!("was not run: {why}"),
        };
        format!("{}, N = {} {outcome}", cell.subject, format::count(cell.count))
    };
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, words()));
    if !response.on_hover_ui(|ui| _ = ui.label(words())).clicked() {
        return;
    }
    match cell.subject {
        Subject::Scene(generator) => {
            pane.act(Action::Configure(run.side, run.request.clone()));
            pane.act(Action::Open(Source::Generator(run.sweep.spec(generator, cell.count))));
        }
        Subject::Primitive(primitive) => {
            pane.act(Action::CheckPrimitive(Some((primitive, cell.count))));
            pane.act(Action::OpenTab(Tab::Passes));
        }
    }
}
