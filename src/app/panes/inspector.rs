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
use crate::app::widgets::{self, TableCell, TableColumn, TableView, quiet_button};
use crate::tlas::{Aabb, NodeIndex};

/// The list of a leaf's instances scrolls beyond this many rows.
const INSTANCE_ROWS: usize = 6;
/// Further children are only in the outline.
const MOST_CHILD_LINKS: usize = 16;
const CHILD_LINKS_PER_ROW: usize = 4;

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let Some((tree, selected)) = pane.state.selected() else {
        return scene(ui, pane.state);
    };
    let (SideNode { side, node }, name) = (selected, tree.survey.name(selected.node));
    ui.horizontal(|ui| {
        widgets::badge(ui, side);
        let kind = if tree.survey.is_leaf(node) { "Leaf" } else { "Node" };
        let help = "Its index or address in the node array. 12.3 is slot 3 of node 12.";
        widgets::heading(ui, &format!("{kind} {name}"), help, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            pane.button(ui, Command::HexBounds, quiet_button("Hex"));
            pane.button(ui, Command::Isolate, quiet_button("Isolate"));
            pane.button(ui, Command::FrameSelection, quiet_button("Frame"));
        });
    });
    for finding in tree.findings.listed().iter().filter(|it| it.node_name() == Some(name)) {
        ui.colored_label(Palette::of(ui).severity(finding.severity), &finding.message);
    }
    ui.spacing_mut().interact_size.y = 14.0;
    bounds(ui, pane.state, tree.survey.bounds(node));
    ui.separator();
    facts_grid(ui, |ui| {
        contents(ui, tree, node);
        facts(ui, tree, node);
        links(ui, pane, tree, selected);
    });
    ui.separator();
    instance_list(ui, tree, node);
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
                let (reached, stored) = (tree.survey.order().len(), tree.survey.bvh().node_count());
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

/// What a node holds, and how its box fits that.
fn contents(ui: &mut Ui, tree: &Inspected, node: NodeIndex) {
    let (bvh, row) = (tree.survey.bvh(), tree.row(node));
    let instance = match (bvh.payloads(node), row) {
        (&[payload], Some(row)) if row.0 == payload => Some(format!("row {row}")),
        ([payload], Some(row)) => Some(format!("row {row}, id {payload}")),
        ([_], None) => Some(tree.contents(node)),
        _ => None,
    };
    let count = (instance.is_none() && !tree.has_single_instances())
        .then(|| format::count(tree.survey.instance_count(node)));
    let help = "How many it holds. One that is in several leaves counts once for each.";
    fact(ui, "Instances", help, count);
    fact(ui, "Instance", "Its row in the source. The leaf holds its id, if it has one.", instance);
    let name = row.and_then(|row| tree.instances().name(row));
    fact(ui, "Name", "What the file calls the instance.", name.map(Into::into));
    if !bvh.has_stored_box(node) {
        let help = "The file has no box for this node. The one shown is the union of its children.";
        fact(ui, "Box", help, Some("not stored".into()));
    } else if bvh.is_conservative() {
        let help = "The layout rounds boxes outwards, so a child's box may leave its parent's.";
        fact(ui, "Box", help, Some("conservative".into()));
    }
    let help = "How much more area its box has than the least box around its instances.";
    fact(
        ui,
        "Looseness",
        help,
        tree.instance_bounds(node).map(|it| looseness(bvh.bounds(node), it)),
    );
}

fn looseness(stored: &Aabb, instances: &Aabb) -> String {
    if stored == instances {
        "none".into()
    } else if stored.contains(instances) {
        format::change(stored.area(), instances.area())
    } else {
        "instances stick out".into()
    }
}

fn instance_list(ui: &mut Ui, tree: &Inspected, node: NodeIndex) {
    let payloads @ [_, _, ..] = tree.survey.payloads(node) else { return };
    let title = format!("Its {}", tree.contents(node));
    widgets::heading(ui, &title, "Their rows in the source and their names, as stored.", |_| {});
    let columns = &[TableColumn::rest("")];
    let table = TableView { id: "instances", columns, rows: payloads.len(), selected: None };
    let height = TableView::height_of(payloads.len().min(INSTANCE_ROWS));
    // Each leaf's list starts at its top.
    ui.push_id(node, |ui| {
        ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
            table.show(ui, |row| [TableCell::new(tree.instance_name(payloads[row]))])
        })
    });
}

fn facts(ui: &mut Ui, tree: &Inspected, node: NodeIndex) {
    let (buffer, offset) = tree.survey.bvh().byte_place(node);
    let buffer = buffer.map(|name| format!(" of {name}")).unwrap_or_default();
    let help = "Where the node starts in the buffer, or in the file that it came from.";
    fact(ui, "Byte offset", help, Some(format!("{offset}  ({offset:#x}){buffer}")));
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
    fact(
        ui,
        "Area",
        "The box's surface area.",
        Some(format::rounded(tree.survey.bounds(node).area())),
    );
    let help = "This node's own part of the tree's SAH cost.";
    fact(ui, "SAH share", help, tree.sah_share(node).map(format::percent));
    let help = "How much of its area it shares with a sibling, at most. Rays there enter both.";
    fact(ui, "Overlap", help, tree.sibling_overlap(node).map(format::percent));
}

fn links(ui: &mut Ui, pane: &mut Pane<'_>, tree: &Inspected, selected: SideNode) {
    let (SideNode { side, node }, palette) = (selected, Palette::of(ui));
    if let Some(parent) = tree.survey.parent(node) {
        widgets::term(ui, "Parent", "Ancestors have faint outlines in the viewport.");
        link(ui, pane, tree, side, parent, palette.side(side));
        ui.end_row();
    }
    if let children @ [_, ..] = tree.survey.bvh().links(node) {
        let term = match children.len() {
            2 => "Children".into(),
            count => format::counted(count, "child", "children"),
        };
        let shown = &children[..children.len().min(MOST_CHILD_LINKS)];
        for (row, chunk) in shown.chunks(CHILD_LINKS_PER_ROW).enumerate() {
            let term = if row == 0 { term.as_str() } else { "" };
            widgets::term(ui, term, "They have these colours in the viewport.");
            ui.horizontal(|ui| {
                for (place, &child) in (row * CHILD_LINKS_PER_ROW..).zip(chunk) {
                    if tree.survey.is_reached(child) {
                        link(ui, pane, tree, side, child, palette.child(place));
                    } else {
                        let why =
                            tree.survey.bvh().problem(child).unwrap_or("there is no such node");
                        ui.colored_label(palette.error, tree.survey.name(child).to_string())
                            .on_hover_text(format!("It cannot be read: {why}."));
                    }
                }
            });
            ui.end_row();
        }
        let rest = (children.len() > shown.len()).then(|| "more in the outline".into());
        fact(ui, "", "The arrow keys step through all of them.", rest);
    }
    let comparison = pane.state.model.current_comparison();
    if let Some(comparison) = comparison
        && let Some(result) = comparison.result(selected)
    {
        let other = side.other();
        widgets::term(
            ui,
            &format!("In {other}"),
            "The node of the other tree that it is compared with.",
        );
        ui.horizontal(|ui| {
            if let Some(partner) = result.partner() {
                link(ui, pane, &comparison.trees[other], other, partner, palette.side(other));
            }
            ui.label(format::relation(result.relation));
        });
        ui.end_row();
    }
}

fn link(
    ui: &mut Ui,
    pane: &mut Pane<'_>,
    tree: &Inspected,
    side: Side,
    node: NodeIndex,
    colour: Color32,
) {
    let name = RichText::new(tree.survey.name(node).to_string()).color(colour);
    pane.select_on_click(&ui.link(name), side, node);
}
