//! A small tree as nodes and links, with its differences from the other marked.

use egui::{Align2, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::app::format;
use crate::app::model::{Inspected, Topology};
use crate::app::pane::Pane;
use crate::app::side::{Side, SideNode};
use crate::app::theme::{self, Palette};
use crate::oracle::Relation;
use crate::tlas::NodeIndex;

/// The nodes of a tree of 65 leaves, which is an edge case.
const MOST_NODES: usize = 129;

pub fn fits(tree: &Inspected) -> bool {
    tree.survey.order().len() <= MOST_NODES
}

/// Leaves are squares with their row under them, or `×4` for four instances; internal nodes are discs.
pub fn show(ui: &mut Ui, pane: &mut Pane<'_>, comparison: &Topology, side: Side) {
    let (palette, tree) = (Palette::of(ui), &comparison.trees[side]);
    let (frame, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let painter = ui.painter_at(frame);
    painter.rect_filled(frame, 5.0, palette.canvas);
    painter.text(
        frame.min + vec2(8.0, 6.0),
        Align2::LEFT_TOP,
        side,
        theme::bold(12.5),
        palette.side(side),
    );

    // Both diagrams use the deeper tree's rows, so that depths line up.
    let deepest = comparison.trees.iter().map(|tree| tree.metrics.max_depth()).fold(1, u32::max);
    let area = Rect::from_min_max(frame.min + vec2(8.0, 16.0), frame.max - vec2(8.0, 26.0));
    let step = area.size() / vec2(tree.survey.leaves().len().max(1) as f32, deepest as f32);
    let radius = (step.min_elem() * 0.36).clamp(2.0, 9.0);
    let mut places = std::collections::HashMap::<NodeIndex, Pos2>::new();
    for &node in tree.survey.order().iter().rev() {
        let over_leaves = area.left() + (tree.survey.leaf_range(node).start as f32 + 0.5) * step.x;
        let below = tree.survey.children(node).map(|child| places[&child].x);
        let ends = below.map(|x| (x, x)).reduce(|(first, _), (last, _)| (first, last));
        let x = ends.map_or(over_leaves, |(first, last)| first.midpoint(last));
        let place =
            Pos2::new(x, area.top() + tree.survey.depth(node).unwrap_or_default() as f32 * step.y);
        for child in tree.survey.children(node) {
            painter.line_segment([place, places[&child]], (1.0, palette.neutral));
        }
        places.insert(node, place);
    }

    for &node in tree.survey.order() {
        let result = comparison.result(SideNode { side, node });
        let relation = result.map_or(Relation::Spare, |result| result.relation);
        let (place, colour) = (places[&node], palette.relation(relation));
        let mark = Rect::from_center_size(place, Vec2::splat(2.0 * radius));
        let response =
            ui.interact(mark.expand(2.0), ui.make_persistent_id((side, node)), Sense::CLICK);
        let name = tree.survey.name(node);
        let words =
            || format!("{side} {name}: {}, {}", tree.contents(node), format::relation(relation));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, words()));
        if tree.survey.is_leaf(node) {
            painter.rect_filled(mark.shrink(radius * 0.15), 1.5, colour);
            if step.x >= 13.0 {
                let label = match tree.survey.payloads(node) {
                    &[payload] => {
                        tree.instances().row_of(payload).map_or(payload, |row| row.0).to_string()
                    }
                    payloads => format!("×{}", payloads.len()),
                };
                let (below, font) =
                    (mark.center_bottom() + vec2(0.0, 3.0), egui::FontId::proportional(10.0));
                painter.text(below, Align2::CENTER_TOP, label, font, palette.text);
            }
        } else {
            painter.circle_filled(place, radius, colour);
            // A longer name would spill out of the disc; the tooltip has it.
            if radius >= 7.0 && name.address < 1000 {
                painter.text(place, Align2::CENTER_CENTER, name, theme::bold(9.5), palette.canvas);
            }
        }
        if pane.state.selected_on(side) == Some(node) || response.hovered() {
            painter.circle_stroke(place, radius + 3.0, (1.5, palette.strong));
        }
        pane.select_on_click(&response.on_hover_ui(|ui| _ = ui.label(words())), side, node);
    }
}
