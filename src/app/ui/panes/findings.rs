//! What the judge has to say about both trees.

use egui::Ui;

use crate::app::ui::command::Action;
use crate::app::ui::format;
use crate::app::ui::pane::Pane;
use crate::app::ui::side::Side;
use crate::app::ui::theme::Palette;
use crate::app::ui::widgets::{self, Cell, Column, Table};
use crate::oracle::{Finding, Findings, Severity};

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let (state, palette) = (pane.state, Palette::of(ui));
    let listed = state
        .trees()
        .flat_map(|(side, tree)| tree.findings.listed().iter().map(move |finding| (side, finding)));
    let mut rows: Vec<(Side, &Finding)> = listed.collect();
    rows.sort_by_key(|(_, finding)| finding.severity);
    if rows.is_empty() {
        return widgets::hint(
            ui,
            match state.trees().next() {
                Some(_) => {
                    "Nothing to report: every instance is in one leaf, and every box is the exact union of its children."
                }
                None => "Findings appear once a side has a tree.",
            },
        );
    }
    for (side, tree) in state.trees() {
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
            selected.side == side && finding.node.map_or_else(by_row, |node| node == selected.node)
        })
    };
    let columns = [
        Column::text("", 20.0),
        Column::text("Kind", 150.0),
        Column::text("Pass", 70.0),
        Column::text("Node", 66.0),
        Column::text("Byte", 76.0),
        Column::rest("Message"),
    ];
    let table = Table {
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
            Cell::new(side).coloured(palette.side(side)),
            Cell::new(format!("{sign} {}", finding.kind))
                .coloured(palette.severity(finding.severity)),
            Cell::or_none(finding.pass),
            Cell::or_none(finding.node),
            Cell::or_none(finding.byte_offset),
            Cell::new(&finding.message).coloured(text),
        ]
    });
    if let Some((row, _)) = active.filter(|(_, response)| response.clicked()) {
        pane.act(Action::ShowFinding(rows[row].0, Box::new(rows[row].1.clone())));
    }
}
