//! A and B, node by node.

use egui::{Button, Frame, Panel, Ui};

use super::diagram;
use crate::app::command::Command;
use crate::app::format;
use crate::app::model::Topology;
use crate::app::pane::Pane;
use crate::app::side::{Side, SideNode};
use crate::app::theme::Palette;
use crate::app::widgets::{self, TableCell, TableColumn, TableView, quiet_button};
use crate::oracle::{Relation, Survey};
use crate::tlas::NodeIndex;

/// How many of a node's children or payloads a row names.
const LISTED: usize = 8;

/// What goes at the right of the tab bar, from the right.
pub fn controls(ui: &mut Ui, pane: &mut Pane<'_>) {
    let steps = [(Command::NextDifference, "Next"), (Command::PreviousDifference, "Previous")];
    for (command, label) in steps {
        pane.button(ui, command, Button::new(label));
    }
    pane.button(ui, Command::DifferencesOnly, quiet_button("Differences only"));
    if ui.available_width() > 130.0 {
        pane.button(ui, Command::AgainstOracle, quiet_button("Against the oracle"));
    }
}

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let Some(comparison) = pane.state.model.comparison() else {
        return widgets::hint(
            ui,
            "The comparison appears once both sides have a tree that is at rest.",
        );
    };
    if comparison.rows.is_empty() {
        return widgets::hint(ui, "Both trees are empty, so there is nothing to compare.");
    }
    if comparison.trees.iter().all(|tree| diagram::fits(tree)) {
        let diagrams = Panel::right("diagrams").frame(Frame::NONE).resizable(false);
        let width = (ui.available_width() - 430.0).clamp(0.0, ui.available_width() * 0.62);
        diagrams.show_separator_line(false).exact_size(width).show(ui, |ui| {
            ui.columns(2, |halves| {
                for (ui, side) in halves.iter_mut().zip(Side::BOTH) {
                    diagram::show(ui, pane, comparison, side);
                }
            });
        });
    }
    counts(ui, comparison);
    table(ui, pane, comparison);
}

fn counts(ui: &mut Ui, comparison: &Topology) {
    let (counts, palette) = (comparison.diff.counts, Palette::of(ui));
    ui.horizontal_wrapped(|ui| {
        let (method, help) = if comparison.by_index {
            (
                "By index",
                "Both builders promise the same layout, so nodes of equal index are compared.",
            )
        } else {
            ("By leaf set", "Nodes over the same instances are compared, whatever their indices.")
        };
        widgets::term(ui, method, help);
        let unmatched = counts.unmatched_a + counts.unmatched_b;
        for (relation, count, help) in [
            (Relation::Same, counts.same, "Pairs with the same children and the same box."),
            (Relation::Resized, counts.resized, "Pairs with the same children and another box."),
            (Relation::Reshaped, counts.reshaped, "Pairs whose children differ."),
            (Relation::Unmatched, unmatched, "Nodes of either tree that the other does not have."),
        ] {
            if count > 0 || relation != Relation::Resized {
                ui.add_space(4.0);
                widgets::swatch(ui, palette.relation(relation));
                let name = format::relation(relation);
                ui.label(format!("{} {name}", format::count(count))).on_hover_text(help);
            }
        }
    });
}

fn table(ui: &mut Ui, pane: &mut Pane<'_>, comparison: &Topology) {
    let (state, palette) = (pane.state, Palette::of(ui));
    let rows =
        if state.preferences.differences_only { &comparison.differences } else { &comparison.rows };
    if rows.is_empty() {
        return widgets::hint(ui, "The trees are the same, node for node.");
    }
    // A layout's names can be byte offsets, and so long in a small tree.
    let has_own_names = comparison.trees.iter().all(|tree| tree.survey.bvh().as_tlas().is_some());
    let index_width = if rows.len() < 1000 && has_own_names { 48.0 } else { 72.0 };
    let [a, b] = ["A", "B"].map(|side| TableColumn::text(side, index_width));
    let [depth, holds] = [TableColumn::text("Depth", 50.0), TableColumn::rest("Holds")];
    let table = TableView {
        id: "topology",
        columns: &[TableColumn::text("Relation", 84.0), a, depth, holds, b, depth, holds],
        rows: rows.len(),
        selected: state
            .selection
            .and_then(|node| rows.binary_search(&comparison.row_of(node)).ok()),
    };
    let children_fit = ui.available_width() > 760.0;
    let active = table.show(ui, |row| {
        let [[a, a_depth, a_holds], [b, b_depth, b_holds]] = Side::BOTH.map(|side| {
            let Some(node) = comparison.on_side(rows[row], side) else {
                return [format::NONE, "", ""]
                    .map(|text| TableCell::new(text).coloured(palette.weak));
            };
            let tree = &comparison.trees[side];
            let mut holds = TableCell::new(tree.contents(node));
            if children_fit && let Some(parts) = parts(&tree.survey, node) {
                holds = holds.then(parts);
            }
            let depth = TableCell::new(tree.survey.depth(node).unwrap_or_default());
            [TableCell::new(tree.survey.name(node)).coloured(palette.side(side)), depth, holds]
        });
        let relation =
            comparison.result(rows[row]).map_or(Relation::Spare, |result| result.relation);
        let colour =
            if relation == Relation::Same { palette.weak } else { palette.relation(relation) };
        [
            TableCell::new(format::relation(relation)).coloured(colour),
            a,
            a_depth,
            a_holds,
            b,
            b_depth,
            b_holds,
        ]
    });
    if let Some((row, response)) = active {
        let SideNode { side, node } = comparison.preferring(rows[row], state.focus);
        pane.select_on_click(&response, side, node);
    }
}

/// A node's children, or the payloads of a leaf that has several.
fn parts(tree: &Survey, node: NodeIndex) -> Option<String> {
    let name = |&child: &NodeIndex| tree.name(child).to_string();
    match (tree.bvh().links(node), tree.payloads(node)) {
        ([], [] | [_]) => None,
        ([], payloads) => Some(format!("payloads {}", listed(payloads.iter().map(u32::to_string)))),
        ([child], _) => Some(format!("child {}", name(child))),
        (children, _) => Some(format!("children {}", listed(children.iter().map(name)))),
    }
}

/// Two or more items, as `1, 2 and 3` or `1, 2 and 7 more`.
fn listed(mut items: impl ExactSizeIterator<Item = String>) -> String {
    let count = (items.len() - 1).min(LISTED - 1);
    let first = Vec::from_iter(items.by_ref().take(count)).join(", ");
    let last = match items.len() {
        1 => items.collect(),
        more => format!("{} more", format::count(more)),
    };
    format!("{first} and {last}")
}
