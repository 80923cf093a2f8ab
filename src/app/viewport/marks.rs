//! Outlines and labels over a picture. egui paints them, so they need no new 3D frame.

use egui::{FontId, Pos2, Rect, Stroke, Ui, vec2};

use super::screen::ScreenView;
use crate::app::preferences::ColourBy;
use crate::app::side::Side;
use crate::app::state::State;
use crate::app::theme::{self, Palette};
use crate::tlas::Aabb;

/// How many ancestors, children, errors or differences get an outline.
const MAX_OUTLINES: usize = 64;
/// A box that covers fewer points than this gets a ring, or it would not be found.
const TINY: f32 = 7.0;

pub fn paint(ui: &Ui, state: &State, screen: &ScreenView, side: Side) {
    if state.preferences.look.mode.ray_mode().is_none() {
        errors_or_differences(ui, state, screen, side);
    }
    selection(ui, state, screen, side);
}

/// Outlines errors or differences, which could be hidden below the depth range or inside a solid.
fn errors_or_differences(ui: &Ui, state: &State, screen: &ScreenView, side: Side) {
    let (Some(tree), palette) = (state.tree(side), Palette::of(ui)) else { return };
    let mark = |node, colour| outline(ui, screen, tree.survey.bounds(node), (1.5, colour));
    match (state.preferences.look.colour_by, state.model.current_comparison()) {
        (ColourBy::Findings, _) => {
            tree.flagged.iter().take(MAX_OUTLINES).for_each(|&node| mark(node, palette.error));
        }
        (ColourBy::Difference, Some(comparison))
            if comparison.differences.len() <= MAX_OUTLINES =>
        {
            for &row in &comparison.differences {
                if let Some((node, result)) =
                    comparison.on_side(row, side).zip(comparison.result(row))
                {
                    mark(node, palette.relation(result.relation));
                }
            }
        }
        _ => {}
    }
}

/// The selected node, its children, and its ancestors, which fade with each step.
fn selection(ui: &Ui, state: &State, screen: &ScreenView, side: Side) {
    let (Some((tree, selected)), palette) = (state.selected(), Palette::of(ui)) else { return };
    let (Some(node), Some(tree)) = (state.selected_on(side), state.tree(side)) else {
        // This tree has no such node, so it shows where the other's lies.
        let colour = palette.side(selected.side);
        return outline(ui, screen, tree.survey.bounds(selected.node), (1.5, colour));
    };
    let bounds = |node| tree.survey.bounds(node);
    for (steps, ancestor) in tree.survey.ancestors(node).take(MAX_OUTLINES).enumerate() {
        let opacity = (0.5 * 0.75_f32.powi(steps as i32)).max(0.1);
        edges(ui, screen, bounds(ancestor), (1.0, palette.strong.gamma_multiply(opacity)).into());
    }
    edges(ui, screen, bounds(node), (4.0, palette.canvas.gamma_multiply(0.6)).into());
    for (place, &child) in tree.survey.bvh().links(node).iter().enumerate().take(MAX_OUTLINES) {
        if tree.survey.parent(child) == Some(node) {
            edges(ui, screen, bounds(child), (1.5, palette.child(place)).into());
        }
    }
    let colour = if tree.is_flagged(node) { palette.error } else { palette.strong };
    outline(ui, screen, bounds(node), (2.0, colour));
}

/// A box's edges, with a ring around them if they are hard to see.
pub fn outline(ui: &Ui, screen: &ScreenView, bounds: &Aabb, stroke: impl Into<Stroke>) {
    let stroke = stroke.into();
    let covered = edges(ui, screen, bounds, stroke);
    if covered.is_finite() && covered.size().max_elem() < TINY {
        ui.painter_at(screen.rect).circle_stroke(covered.center(), TINY + 2.0, stroke);
    }
}

/// Draws a box's edges, and returns the rectangle that they cover.
fn edges(ui: &Ui, screen: &ScreenView, bounds: &Aabb, stroke: Stroke) -> Rect {
    let painter = ui.painter_at(screen.rect);
    screen.view.project_edges(bounds).fold(Rect::NOTHING, |covered, ends| {
        let ends = ends.map(|end| screen.point(end));
        painter.line_segment(ends, stroke);
        covered.union(Rect::from_points(&ends))
    })
}

/// A translucent background that keeps text readable over a picture.
pub fn backing(palette: &Palette) -> egui::Frame {
    let margin = egui::Margin::symmetric(6, 4);
    egui::Frame::NONE
        .fill(palette.canvas.gamma_multiply(0.82))
        .corner_radius(5)
        .inner_margin(margin)
}

/// A label that the pointer's arrow does not hide.
pub fn beside_pointer(ui: &Ui, screen: &ScreenView, pointer: Pos2, text: &str) {
    label(ui, screen.rect, pointer + vec2(16.0, 18.0), text, theme::BODY);
}

/// A line of text near a point, kept inside the picture.
pub fn label(ui: &Ui, picture: Rect, near: Pos2, text: &str, font: FontId) {
    let (palette, painter) = (Palette::of(ui), ui.painter_at(picture));
    let galley = painter.layout_no_wrap(text.into(), font, palette.text);
    let corner = near.min(picture.max - galley.size() - vec2(8.0, 6.0)).max(picture.min);
    painter.add(backing(palette).paint(Rect::from_min_size(corner, galley.size())));
    painter.galley(corner, galley, palette.text);
}
