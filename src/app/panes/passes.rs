//! The pipeline with a verdict on each pass, and any buffer beside what the oracle expects of it.

use std::sync::{Arc, Weak};

use egui::{Button, DragValue, Frame, Margin, Panel, Ui};

use crate::app::command::{Action, Command};
use crate::app::format;
use crate::app::pane::Pane;
use crate::app::theme::{self, Palette};
use crate::app::widgets::{self, TableCell, TableColumn, TableView, quiet_button};
use crate::case::passes::{BufferTable, CheckedStep, PassChecks, Scalar, StepVerdict, Unwritten};

/// The room beside a step's label, for its sign and the scrollbar.
const STEP_MARGINS: f32 = 56.0;

/// Where the user is in which run.
#[derive(Clone, Default)]
struct Cursor {
    checks: Weak<PassChecks>,
    step: usize,
    buffer: usize,
    element: Option<u32>,
}

impl Cursor {
    /// At the step's first mismatch, if it has one.
    fn at(checks: &Arc<PassChecks>, step: usize) -> Self {
        let tables = checks.steps.get(step).map_or(&[][..], |step| &step.tables);
        let first = tables
            .iter()
            .enumerate()
            .find_map(|(buffer, table)| Some((buffer, *table.mismatches().first()?)));
        let (buffer, element) = first.unzip();
        Self { checks: Arc::downgrade(checks), step, buffer: buffer.unwrap_or_default(), element }
    }
}

/// What goes at the right of the tab bar, from the right.
pub fn controls(ui: &mut Ui, pane: &mut Pane<'_>) {
    if pane.state.model.debug.primitive.is_some() {
        if ui.button("Back to the tree").clicked() {
            pane.act(Action::CheckPrimitive(None));
        }
        return;
    }
    let mut builds = pane.state.race_builds;
    let field = DragValue::new(&mut builds).range(2..=1_000_000).speed(5).suffix(" builds");
    if ui.add(field).accessible_name("Builds in a race hunt").changed() {
        pane.act(Action::RaceBuilds(builds));
    }
    pane.button(ui, Command::HuntRace, Button::new("Hunt for a race"));
}

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let (state, debug) = (pane.state, &pane.state.model.debug);
    let checks = match debug.passes(state.tree(state.focus)) {
        Ok(checks) if checks.steps.is_empty() => {
            return widgets::hint(ui, "This build has no passes.");
        }
        Ok(checks) => checks,
        Err(why_not) => return widgets::hint(ui, why_not),
    };
    let id = ui.make_persistent_id("passes cursor");
    let kept = ui
        .data(|data| data.get_temp::<Cursor>(id))
        .filter(|cursor| cursor.checks.ptr_eq(&Arc::downgrade(checks)));
    let first_wrong = || checks.steps.iter().position(|step| step.verdict == StepVerdict::Wrong);
    let mut cursor = kept.unwrap_or_else(|| Cursor::at(checks, first_wrong().unwrap_or_default()));

    let title = match debug.primitive {
        Some((primitive, count)) => {
            format!("The {} alone, N = {}", primitive.name(), format::count(count))
        }
        None => format!("Passes of {}", state.focus),
    };
    let frame = Frame::NONE.inner_margin(Margin { right: 6, ..Margin::ZERO });
    let labels = checks.steps.iter().map(|step| step.label.clone()).chain([title.clone()]);
    let width = widgets::widest(ui, labels, &theme::BODY) + STEP_MARGINS;
    Panel::left("steps").frame(frame).resizable(false).exact_size(width).show(ui, |ui| {
        if let Some(step) = steps(ui, &title, checks, cursor.step) {
            cursor = Cursor::at(checks, step);
        }
    });
    Frame::NONE.inner_margin(Margin { left: 8, ..Margin::ZERO }).show(ui, |ui| {
        buffers(ui, &checks.steps[cursor.step], &mut cursor);
    });
    ui.data_mut(|data| data.insert_temp(id, cursor));
}

/// A sign, its colour, and what it means.
fn verdict(step: &CheckedStep, palette: &Palette) -> (&'static str, egui::Color32, &'static str) {
    match step.verdict {
        StepVerdict::Right => {
            ("✓", palette.good, "It wrote what the oracle does for the same input.")
        }
        StepVerdict::Wrong => {
            ("✗", palette.error, "It did not write what the oracle does for the same input.")
        }
        StepVerdict::BadInput => {
            ("⚠", palette.warning, "Its input breaks its contract, so nothing is expected of it.")
        }
        StepVerdict::Unchecked => (
            "○",
            palette.weak,
            "The oracle has no twin for it; a fault here shows in a later pass.",
        ),
    }
}

/// Returns the step that was clicked.
fn steps(ui: &mut Ui, title: &str, checks: &PassChecks, current: usize) -> Option<usize> {
    let palette = Palette::of(ui);
    let table = TableView {
        id: "steps",
        columns: &[TableColumn::rest(title)],
        rows: checks.steps.len(),
        selected: Some(current),
    };
    let active = table.show(ui, |row| {
        let (sign, colour, _) = verdict(&checks.steps[row], palette);
        [TableCell::new(format!("{sign}  {}", checks.steps[row].label)).coloured(colour)]
    });
    active.filter(|(_, response)| response.clicked()).map(|(row, _)| row)
}

fn buffers(ui: &mut Ui, step: &CheckedStep, cursor: &mut Cursor) {
    let palette = Palette::of(ui);
    ui.horizontal(|ui| {
        for (buffer, table) in step.tables.iter().enumerate() {
            let is_open = buffer == cursor.buffer;
            let sign = if table.mismatches().is_empty() { "" } else { "✗ " };
            let button = quiet_button(format!("{sign}{}", table.name)).selected(is_open);
            if ui.add(button.frame_when_inactive(is_open)).clicked() {
                (cursor.buffer, cursor.element) = (buffer, table.mismatches().first().copied());
            }
        }
        if let Some(table) =
            step.tables.get(cursor.buffer).filter(|table| !table.mismatches().is_empty())
        {
            let count = format!("of {}", format::count(table.mismatches().len()));
            if ui.button(("Next mismatch", egui::RichText::new(count).weak())).clicked() {
                cursor.element = table.next_mismatch(cursor.element.unwrap_or(u32::MAX));
            }
        }
        let (_, colour, meaning) = verdict(step, palette);
        let words = step.finding.as_ref().map_or(meaning, |finding| &finding.message);
        ui.add(egui::Label::new(egui::RichText::new(words).color(colour)).truncate());
    });
    match step.tables.get(cursor.buffer) {
        Some(table) if table.rows() == 0 => widgets::hint(ui, "This buffer is empty."),
        Some(table) => elements(ui, table, step.verdict, &mut cursor.element),
        None => widgets::hint(ui, "No buffer of this pass is checked."),
    }
}

/// Emit leaves every internal node's bounds with all bits set, which would fill the table with NaNs.
fn word(scalar: Scalar, bits: u32) -> String {
    if (scalar, bits) == (Scalar::Float, u32::MAX) { "unset".into() } else { scalar.format(bits) }
}

/// A wide element has no room for a second set of columns, so its expected words follow those that differ.
fn elements(ui: &mut Ui, buffer: &BufferTable, verdict: StepVerdict, selected: &mut Option<u32>) {
    let is_checked = matches!(verdict, StepVerdict::Right | StepVerdict::Wrong);
    let (palette, shows_both) = (Palette::of(ui), is_checked && buffer.columns.len() == 1);
    let mut columns = vec![TableColumn::text("Element", 74.0)];
    if shows_both {
        columns.extend([TableColumn::text("Actual", 130.0), TableColumn::rest("Expected")]);
    } else {
        columns.extend(buffer.columns.iter().map(|column| TableColumn::rest(column.name)));
    }
    let table = TableView {
        id: "elements",
        columns: &columns,
        rows: buffer.rows(),
        selected: selected.map(|row| row as usize),
    };
    let active = table.show(ui, |row| {
        let mut cells = vec![TableCell::new(row).coloured(palette.weak)];
        for (place, column) in buffer.columns.iter().enumerate() {
            let (actual, expected) = (buffer.actual(row)[place], buffer.expected(row)[place]);
            let text = match buffer.unwritten(row, place) {
                Some(Unwritten::Itself) => "never written".into(),
                Some(Unwritten::Copied) if actual != expected => "copied garbage".into(),
                _ => word(column.scalar, actual),
            };
            let colour = if actual == expected { palette.text } else { palette.error };
            let (cell, wanted) =
                (TableCell::new(text).coloured(colour), word(column.scalar, expected));
            if shows_both {
                cells.extend([cell, TableCell::new(wanted)]);
            } else {
                cells.push(if actual == expected {
                    cell
                } else {
                    cell.then(format!("≠ {wanted}"))
                });
            }
        }
        cells
    });
    if let Some((row, _)) = active.filter(|(_, response)| response.clicked()) {
        *selected = Some(row as u32);
    }
}
