//! Everything about the selected node.

use egui::{Color32, Grid, Label, RichText, Ui};

use super::split;
use crate::app::command::Command;
use crate::app::format;
use crate::app::model::Inspected;
use crate::app::pane::Pane;
use crate::app::side::{Side, SideNode};
use crate::app::state::State;
use crate::app::theme::Palette;
use crate::app::widgets::{self, quiet_button};
use crate::tlas::{Aabb, NodeIndex};

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let Some((tree, selected)) = pane.state.selected() else {
        return scene(ui, pane.state);
    };
    let (SideNode { side, node }, stored) = (selected, tree.survey.node(selected.node));
    ui.horizontal(|ui| {
        widgets::badge(ui, side);
        let kind = if stored.payload().is_some() { "Leaf" } else { "Node" };
        widgets::heading(ui, &format!("{kind} {node}"), "Its index in the node array.", |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            pane.button(ui, Command::HexBounds, quiet_button("Hex"));
            pane.button(ui, Command::Isolate, quiet_button("Isolate"));
            pane.button(ui, Command::FrameSelection, quiet_button("Frame"));
        });
    });
    for finding in tree.findings.listed().iter().filter(|finding| finding.node == Some(node)) {
        ui.colored_label(Palette::of(ui).severity(finding.severity), &finding.message);
    }
    ui.spacing_mut().interact_size.y = 14.0;
    bounds(ui, pane.state, &stored.bounds);
    ui.separator();
    facts_grid(ui, |ui| {
        facts(ui, tree, node);
        links(ui, pane, tree, selected);
    });
    ui.separator();
    split::show(ui, tree, node);
}

/// With nothing selected, the pane is about the whole scene.
fn scene(ui: &mut Ui, state: &State) {
    widgets::heading(ui, "Scene", "The instances that both trees are built over.", |_| {});
    ui.spacing_mut().interact_size.y = 14.0;
    if let Some(scene) = state.model.scene() {
        if scene.bounds.is_valid() {
            bounds(ui, state, &scene.bounds);
            ui.separator();
        }
        facts_grid(ui, |ui| {
            fact(
                ui,
                "Instances",
                "The rows of the source, up to N.",
                Some(format::count(scene.instances.len())),
            );
            for (side, tree) in state.trees() {
                let (reached, stored) = (tree.survey.order().len(), tree.survey.tlas().nodes.len());
                let mut nodes = format::counted(reached, "node", "nodes");
                if stored > reached {
                    nodes += &format!(", {} unreached", format::count(stored - reached));
                }
                fact(ui, &format!("Tree {side}"), "The nodes that the root reaches.", Some(nodes));
            }
        });
        ui.separator();
    }
    widgets::hint(ui, "Click a box in the viewport, or a row in any list, to inspect a node.");
}

fn facts_grid(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    Grid::new("facts").num_columns(2).spacing([12.0, 2.0]).show(ui, rows);
}

fn fact(ui: &mut Ui, name: &str, help: &str, value: Option<String>) {
    if let Some(value) = value {
        widgets::term(ui, name, help);
        ui.add(Label::new(value).truncate().selectable(true));
        ui.end_row();
    }
}

fn hex(value: f32) -> String {
    format!("{:#010x}", value.to_bits())
}

fn bounds(ui: &mut Ui, state: &State, bounds: &Aabb) {
    let number = if state.preferences.hex_bounds { hex } else { format::exact };
    let grid = Grid::new("bounds").min_col_width(0.0).spacing([12.0, 2.0]);
    grid.show(ui, |ui| {
        ui.label("");
        for corner in ["min", "max"] {
            widgets::term(ui, corner, "The shortest decimal that gives back the stored bits.");
        }
        ui.end_row();
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            ui.colored_label(Palette::of(ui).axes[axis], name);
            for corner in [bounds.min, bounds.max] {
                let text = format!("{:<13}", number(corner[axis]));
                ui.add(Label::new(RichText::new(text).monospace()).selectable(true));
            }
            ui.end_row();
        }
    });
}

fn facts(ui: &mut Ui, tree: &Inspected, node: NodeIndex) {
    let (stored, row) = (tree.survey.node(node), tree.row(node));
    let instance = stored.payload().map(|payload| match row {
        Some(row) if row.0 == payload => format!("row {row}"),
        Some(row) => format!("row {row}, id {payload}"),
        None => tree.contents(node),
    });
    fact(ui, "Instance", "Its row in the source. The leaf holds its id, if it has one.", instance);
    let name = row.and_then(|row| tree.instances().name(row));
    fact(ui, "Name", "What the file calls the instance.", name.map(Into::into));
    let offset = tree.byte_offset(node);
    fact(
        ui,
        "Byte offset",
        "Where the node starts in the buffer.",
        Some(format!("{offset}  ({offset:#x})")),
    );
    fact(ui, "Depth", "Links from the root.", tree.survey.depth(node).map(format::count));
    let range = tree.survey.leaf_range(node);
    let leaves = match range.len() {
        0 => "none".into(),
        1 => range.start.to_string(),
        count => format!("{} to {}  ({})", range.start, range.end - 1, format::count(count)),
    };
    let help =
        "The positions of its leaves, first child first. In an LBVH that is the sorted order.";
    fact(ui, "Leaf range", help, Some(leaves));
    fact(ui, "Area", "The box's surface area.", Some(format::rounded(stored.bounds.area())));
    let help = "This node's own part of the tree's SAH cost.";
    fact(ui, "SAH share", help, tree.sah_share(node).map(format::percent));
    let help = "How much of its area it shares with its sibling. Rays there enter both.";
    fact(ui, "Overlap", help, tree.sibling_overlap(node).map(format::percent));
}

fn links(ui: &mut Ui, pane: &mut Pane<'_>, tree: &Inspected, selected: SideNode) {
    let (SideNode { side, node }, palette) = (selected, Palette::of(ui));
    if let Some(parent) = tree.survey.parent(node) {
        widgets::term(ui, "Parent", "Ancestors have faint outlines in the viewport.");
        link(ui, pane, side, parent, palette.side(side));
        ui.end_row();
    }
    if let Some(children) = tree.survey.node(node).children() {
        widgets::term(ui, "Children", "They have these colours in the viewport.");
        ui.horizontal(|ui| {
            for (child, colour) in children.into_iter().zip(palette.children) {
                if tree.survey.is_reached(child) {
                    link(ui, pane, side, child, colour);
                } else {
                    ui.colored_label(palette.error, child.to_string());
                }
            }
        });
        ui.end_row();
    }
    let comparison = pane.state.model.current_comparison();
    if let Some(result) = comparison.and_then(|comparison| comparison.result(selected)) {
        let other = side.other();
        widgets::term(
            ui,
            &format!("In {other}"),
            "The node of the other tree that it is compared with.",
        );
        ui.horizontal(|ui| {
            if let Some(partner) = result.partner() {
                link(ui, pane, other, partner, palette.side(other));
            }
            ui.label(format::relation(result.relation));
        });
        ui.end_row();
    }
}

fn link(ui: &mut Ui, pane: &mut Pane<'_>, side: Side, node: NodeIndex, colour: Color32) {
    pane.select_on_click(&ui.link(RichText::new(node.to_string()).color(colour)), side, node);
}
