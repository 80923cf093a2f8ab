//! Why a tree is slow: its SAH cost by depth, what costs most, and what in the scene is to blame.

use egui::{ScrollArea, Ui};

use crate::app::command::Action;
use crate::app::format;
use crate::app::model::Inspected;
use crate::app::pane::Pane;
use crate::app::side::{Side, SideNode};
use crate::app::theme::Palette;
use crate::app::widgets::{self, TableCell, TableColumn, TableView};
use crate::oracle::{Kind, Level, SahCosts};
use crate::tlas::NodeIndex;

/// A leaf is a giant where it and the ancestors that it swells make this much of the cost.
const GIANT_SHARE: f64 = 0.05;
/// Fewer ties between Morton codes than this do no harm.
const TIED_SHARE: f64 = 0.1;
/// In a smaller tree every leaf is a large part of the cost.
const FEWEST_INSTANCES_FOR_A_GIANT: usize = 64;

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let side = pane.state.focus;
    let Some(tree) = pane.state.tree(side).filter(|tree| tree.metrics.sah.is_some()) else {
        return widgets::hint(
            ui,
            format!("{side} has no SAH cost: that takes a root with an area, and valid boxes."),
        );
    };
    ui.spacing_mut().item_spacing.x = 14.0;
    ui.columns_const(|[by_depth, nodes, instances, causes]| {
        widgets::heading(
            by_depth,
            "SAH by depth",
            "What the nodes of each depth add to the cost.",
            |_| {},
        );
        let (height, words) =
            (by_depth.available_height(), |level: &Level| format::rounded(level.sah));
        widgets::depth_bars(by_depth, pane, "SAH at depth", height, |level| level.sah, words);
        costliest(
            nodes,
            pane,
            tree,
            &format!("Costliest nodes of {side}"),
            &tree.costliest_internals,
        );
        let title =
            if tree.has_single_instances() { "Costliest instances" } else { "Costliest leaves" };
        costliest(instances, pane, tree, title, &tree.costliest_leaves);
        widgets::heading(
            causes,
            "Likely causes",
            "What in the scene makes this tree cost more.",
            |_| {},
        );
        ScrollArea::vertical().show(causes, |ui| likely_causes(ui, pane, tree, side));
    });
}

fn costliest(ui: &mut Ui, pane: &mut Pane<'_>, tree: &Inspected, title: &str, nodes: &[NodeIndex]) {
    let SahCosts { node, leaf } = tree.metrics.costs;
    let help = format!(
        "By their own share of the SAH cost. An internal node costs {node} × its area, \
        and a leaf {leaf} × its area × its instances."
    );
    widgets::heading(ui, title, &help, |_| {});
    if nodes.is_empty() {
        return widgets::hint(ui, "None has an area.");
    }
    let side = pane.state.focus;
    let table = TableView {
        id: title,
        columns: &[TableColumn::number("", 76.0), TableColumn::rest("")],
        rows: nodes.len(),
        selected: nodes.iter().position(|&node| Some(node) == pane.state.selected_on(side)),
    };
    let active = table.show(ui, |row| {
        let node = nodes[row];
        let what = match tree.row(node) {
            Some(_) => TableCell::new(tree.contents(node)),
            None => {
                let kind = if tree.survey.is_leaf(node) { "leaf" } else { "node" };
                TableCell::new(format!("{kind} {}", tree.survey.name(node)))
                    .then(tree.contents(node))
            }
        };
        [TableCell::or_none(tree.sah_share(node).map(format::percent)), what]
    });
    if let Some((row, response)) = active {
        pane.select_on_click(&response, side, nodes[row]);
    }
}

fn likely_causes(ui: &mut Ui, pane: &mut Pane<'_>, tree: &Inspected, side: Side) {
    let mut causes = Vec::from_iter(
        giant(tree)
            .map(|(node, name, message)| (name, message, Action::Reveal(SideNode { side, node }))),
    );
    causes.extend(tree.findings.listed().iter().filter_map(|finding| {
        let name = match finding.kind {
            Kind::Outlier if tree.is_lbvh() => "An outlier",
            Kind::EqualCodes if tree.is_lbvh() && tree.tied_share >= TIED_SHARE => {
                "Equal Morton codes"
            }
            _ => return None,
        };
        Some((name, finding.message.clone(), Action::ShowFinding(side, Box::new(finding.clone()))))
    }));
    ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
        if causes.is_empty() {
            ui.weak("No giant box, outlier or run of equal Morton codes shapes this tree.");
        }
        for (name, message, action) in causes {
            if ui.link(egui::RichText::new(name).color(Palette::of(ui).warning)).clicked() {
                pane.act(action);
            }
            ui.label(message);
        }
    });
}

/// The costliest leaf, if it matters, with the name of the cause and its explanation.
fn giant(tree: &Inspected) -> Option<(NodeIndex, &'static str, String)> {
    let (survey, leaf) = (&tree.survey, *tree.costliest_leaves.first()?);
    if survey.instance_count(survey.root()?) < FEWEST_INSTANCES_FOR_A_GIANT {
        return None;
    }
    let (what, own) = (tree.contents(leaf), tree.sah_share(leaf)?);
    if survey.payloads(leaf).len() > 1 {
        let (name, share) = (survey.name(leaf), format::percent(own));
        let message = format!(
            "A ray that enters leaf {name} tests all its {what}, which makes {share} of the cost"
        );
        return (own >= GIANT_SHARE).then_some((leaf, "A costly leaf", message));
    }
    // Every ancestor is at least as large as the leaf, but for the rounding of conservative boxes.
    let (ancestors, costs) = (survey.depth(leaf)?, tree.metrics.costs);
    let share = own * (1.0 + f64::from(ancestors) * (costs.node / costs.leaf).min(1.0));
    let bound = if survey.bvh().is_conservative() { "about" } else { "at least" };
    (share >= GIANT_SHARE).then(|| {
        let share = format::percent(share);
        let ancestors = format::counted(ancestors as usize, "ancestor", "ancestors");
        let message = format!(
            "{what} and its {ancestors}, which cannot be smaller, make {bound} {share} of the cost"
        );
        (leaf, "A giant box", message)
    })
}
