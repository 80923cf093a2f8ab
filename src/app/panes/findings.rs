//! What the judge has to say about both trees.

use egui::{Button, Ui};

use crate::app::command::{Action, Command};
use crate::app::format;
use crate::app::pane::Pane;
use crate::app::side::Side;
use crate::app::state::State;
use crate::app::theme::Palette;
use crate::app::widgets::{self, TableCell, TableColumn, TableView};
use crate::oracle::{Finding, Findings, Kind, Severity};

/// Errors first. What is said of the scene that both sides share is listed once, for the side in focus.
pub fn rows(state: &State) -> Vec<(Side, &Finding)> {
    let listed = state
        .trees()
        .flat_map(|(side, tree)| tree.findings.listed().iter().map(move |finding| (side, finding)));
    let of_gate = state.model.ray_checks.findings().iter().map(|(side, it)| (*side, it));
    let mut rows: Vec<_> = listed
        .chain(of_gate)
        .filter(|&(side, finding)| side == state.focus || !is_shared(state, finding))
        .collect();
    rows.sort_by_key(|(_, finding)| finding.severity);
    rows
}

fn is_shared(state: &State, finding: &Finding) -> bool {
    let has_it =
        |side| state.tree(side).is_some_and(|tree| tree.findings.listed().contains(finding));
    matches!(
        finding.kind,
        Kind::InvalidInstance | Kind::DamagedSource | Kind::Outlier | Kind::EqualCodes
    ) && Side::BOTH.into_iter().all(has_it)
}

/// What goes at the right of the tab bar, from the right.
pub fn controls(ui: &mut Ui, pane: &mut Pane<'_>) {
    pane.button(ui, Command::SaveFixture, Button::new("Save fixture…"));
    pane.button(ui, Command::Shrink, Button::new(format!("Shrink {}", pane.state.focus)));
}

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let (state, palette) = (pane.state, Palette::of(ui));
    let rows = rows(state);
    if rows.is_empty() {
        return widgets::hint(
            ui,
            match state.trees().next() {
                Some(_)
                    if Side::BOTH.iter().any(|&side| state.model.judged(side).is_none())
                        || !state.not_checked().is_empty() =>
                {
                    "Nothing was found in what has been checked."
                }
                Some(_) if state.trees().any(|(_, tree)| tree.survey.bvh().as_tlas().is_none()) => {
                    "Nothing to report: every instance is in the tree, inside every box above it."
                }
                Some(_) => {
                    "Nothing to report: every instance is in one leaf, and every box is the exact union of its children."
                }
                None => "Findings appear once a side has a tree.",
            },
        );
    }
    for (side, tree) in state.trees() {
        if state.model.judged(side).is_none() {
            ui.colored_label(palette.warning, format!("{side}'s findings are of its last build."));
        }
        let capped =
            tree.findings.counts().iter().filter(|(_, count)| **count > Findings::LISTED_PER_KIND);
        let capped: Vec<String> =
            capped.map(|(kind, count)| format!("{} {kind}", format::count(count))).collect();
        if !capped.is_empty() {
            ui.weak(format!(
                "{side} has {}; the first {} of a kind are listed.",
                capped.join(", "),
                Findings::LISTED_PER_KIND
            ));
        }
    }

    let is_selected = |&(side, finding): &(Side, &Finding)| {
        state.selected().is_some_and(|(tree, selected)| {
            let by_row = || finding.row.is_some() && finding.row == tree.row(selected.node);
            let name = tree.survey.name(selected.node);
            selected.side == side && finding.node_name().map_or_else(by_row, |it| it == name)
        })
    };
    let columns = &[
        TableColumn::text("Side", 42.0),
        TableColumn::text("Kind", 150.0),
        TableColumn::text("Pass", 70.0),
        TableColumn::text("Node", 66.0),
        TableColumn::text("Byte", 76.0),
        TableColumn::rest("Message"),
    ];
    let table = TableView {
        id: "findings",
        columns,
        rows: rows.len(),
        selected: rows.iter().position(is_selected),
    };
    let active = table.show(ui, |row| {
        let (side, finding) = rows[row];
        let sign = if finding.severity == Severity::Error { "✗" } else { "○" };
        let text = if finding.consequence { palette.weak } else { palette.text };
        [
            if is_shared(state, finding) {
                TableCell::new("both").coloured(palette.weak)
            } else {
                TableCell::new(side).coloured(palette.side(side))
            },
            TableCell::new(format!("{sign} {}", finding.kind))
                .coloured(palette.severity(finding.severity)),
            TableCell::or_none(finding.pass),
            TableCell::or_none(finding.node_name()),
            byte_cell(state, side, finding),
            TableCell::new(&finding.message).coloured(text),
        ]
    });
    if let Some((row, _)) = active.filter(|(_, response)| response.clicked()) {
        pane.act(Action::ShowFinding(rows[row].0, Box::new(rows[row].1.clone())));
    }
}

/// The offset, and the further array that it counts in, if it is not the dump's.
fn byte_cell(state: &State, side: Side, finding: &Finding) -> TableCell {
    let buffer = state.tree(side).and_then(|tree| {
        let bvh = tree.survey.bvh();
        bvh.byte_place(finding.node_in(bvh)?).0
    });
    let cell = TableCell::or_none(finding.byte_offset);
    match buffer {
        Some(buffer) => cell.then(format!("of {buffer}")),
        None => cell,
    }
}
