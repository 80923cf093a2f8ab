//! The ray under inspection in 3D, and the step that its walk is at.

use egui::{Color32, RichText, Shape, Stroke, Ui};
use glam::{DVec2, DVec3};

use super::marks;
use super::screen::ScreenView;
use crate::app::preferences::ViewportMode;
use crate::app::probe::{Probe, Walk};
use crate::app::side::Side;
use crate::app::state::State;
use crate::app::theme::Palette;
use crate::app::widgets;
use crate::oracle::traversal::trace;
use crate::tlas::{Aabb, Query, Ray, RayStatus};
use crate::viz::rays::pixel_ray;

/// The radius of the ring around the place where a ray starts.
const RING: f32 = 7.0;

/// The ray that a traced picture of a side has at a pixel.
pub fn ray_at(state: &State, screen: &ScreenView, side: Side, pixel: DVec2) -> Option<Ray> {
    let survey = &state.tree(side)?.survey;
    let bounds = survey.root().map_or(Aabb::EMPTY, |root| *survey.bounds(root));
    Some(pixel_ray(&screen.view, &bounds, pixel.as_uvec2()))
}

/// The point that a pixel's ray hits.
pub fn surface(state: &State, screen: &ScreenView, side: Side, pixel: DVec2) -> Option<DVec3> {
    let ray = ray_at(state, screen, side, pixel)?;
    let result = trace(state.tree(side)?.ray_tree(), &ray, Query::Nearest);
    (result.status == RayStatus::Hit).then(|| along(&ray, result.t.into()))
}

pub fn paint(ui: &Ui, state: &State, screen: &ScreenView, side: Side) {
    let Some(probe) = &state.probe else { return };
    let (Some(walk), palette) = (probe.walk(side), Palette::of(ui)) else { return };
    // Dim the picture so that thin lines show on it. A heatmap must keep its colours.
    if state.shows_walk()
        && matches!(state.preferences.look.mode, ViewportMode::Boxes | ViewportMode::Picture)
    {
        ui.painter().rect_filled(screen.rect, 0.0, palette.canvas.gamma_multiply(0.35));
    }
    // While the ray inspector is hidden, only the final hit is shown.
    let step = probe.current(side).filter(|_| state.shows_walk()).map(|(_, step)| step);
    let hit = step.or(walk.inspection.steps.last()).and_then(|step| step.best);
    let bounds = |id| walk.tree.ray_tree().bounds(id);
    for &waiting in step.iter().flat_map(|step| step.stack.iter()) {
        marks::outline(ui, screen, &bounds(waiting.into()), (1.2, palette.warning));
    }
    if let Some(target) = &probe.target {
        haloed(ui, screen, target, 2.2, palette.good);
    }
    if let Some(leaf) = hit {
        haloed(ui, screen, &bounds(leaf), 1.5, palette.good);
    }
    if let Some(step) = step {
        haloed(ui, screen, &bounds(step.subject), 2.2, palette.verdict(step.decision));
    }
    let end = hit.and_then(|leaf| probe.ray.entry(&bounds(leaf)));
    line(ui, screen, probe, end, &walk.tree.drawable().extent());
    if let Some(step) = step
        && let Some(t) = step.decision.entry()
    {
        dot(ui, screen, along(&probe.ray, t), palette.verdict(step.decision));
    }
}

/// Says in a picture's caption what the marks stand for.
pub fn key(ui: &mut Ui, state: &State, side: Side) {
    let (Some(probe), palette) = (&state.probe, Palette::of(ui)) else { return };
    let mut entry = |colour, text: String| {
        ui.horizontal(|ui| {
            widgets::swatch(ui, colour);
            ui.label(RichText::new(text).small());
        });
    };
    if probe.target.is_some() {
        entry(palette.good, "The instance that the ray should hit".into());
    }
    if let Some((number, step)) = probe.current(side).filter(|_| state.shows_walk())
        && let Some(Walk { tree, .. }) = probe.walk(side)
    {
        let node = tree.survey.name(step.subject.node);
        let subject = match step.subject.instance {
            Some(payload) => format!("{} in leaf {node}", tree.instance_name(payload)),
            None => format!("node {node}"),
        };
        let text = format!("Step {}: {subject} {}", number + 1, step.decision);
        entry(palette.verdict(step.decision), text);
        if !step.stack.is_empty() {
            entry(palette.warning, format!("{} on the stack", step.stack.len()));
        }
    }
}

/// Draws the ray: solid up to its hit at `end`, and dashed from there until it leaves the scene.
fn line(ui: &Ui, screen: &ScreenView, probe: &Probe, end: Option<f64>, scene: &Aabb) {
    let (ray, palette, painter) = (&probe.ray, Palette::of(ui), ui.painter_at(screen.rect));
    let scene = probe.target.map_or(*scene, |target| target.union(scene));
    let reach = scene.centre().distance(ray.origin.as_dvec3()) + 0.6 * scene.extent().length();
    let far = reach / ray.direction.as_dvec3().length();
    let segment = |from, to| {
        let ends = screen.view.project_segment([along(ray, from), along(ray, to)])?;
        Some(ends.map(|end| screen.point(end)))
    };
    let Some([start, tip]) = segment(0.0, far) else { return };
    let heading = (tip - start).normalized();
    let solid = segment(0.0, end.unwrap_or(far));
    for stroke in [Stroke::new(4.5, halo(palette)), Stroke::new(2.0, palette.strong)] {
        painter.circle_stroke(start, RING, stroke);
        // From the eye that cast it, a ray is a point.
        if start.distance(tip) > RING {
            painter.extend(solid.map(|ends| Shape::line_segment(ends, stroke)));
            let barb = |side: f32| tip - 10.0 * heading + side * heading.rot90();
            painter.line(vec![barb(5.0), tip, barb(-5.0)], stroke);
        }
    }
    if let Some(end) = end {
        let dashes = |ends: [_; 2]| Shape::dashed_line(&ends, (1.2, palette.strong), 4.0, 5.0);
        painter.extend(segment(end, far).into_iter().flat_map(dashes));
        dot(ui, screen, along(ray, end), palette.good);
    }
}

fn halo(palette: &Palette) -> Color32 {
    palette.canvas.gamma_multiply(0.7)
}

fn dot(ui: &Ui, screen: &ScreenView, point: DVec3, colour: Color32) {
    if let Some(pixel) = screen.view.project(point) {
        let rim = Stroke::new(1.5, Palette::of(ui).canvas);
        ui.painter_at(screen.rect).circle(screen.point(pixel), 4.0, colour, rim);
    }
}

fn haloed(ui: &Ui, screen: &ScreenView, bounds: &Aabb, width: f32, colour: Color32) {
    marks::outline(ui, screen, bounds, (width + 2.5, halo(Palette::of(ui))));
    marks::outline(ui, screen, bounds, (width, colour));
}

fn along(ray: &Ray, t: f64) -> DVec3 {
    ray.origin.as_dvec3() + ray.direction.as_dvec3() * t
}
