//! One picture of boxes. It is drawn again only when its inputs change, and once more in full
//! detail when the changes stop.

use egui::{Rect, Ui};
use egui_wgpu::RenderState;
use glam::{DVec2, DVec3};

use super::colouring::{Colouring, highlight};
use super::shared_renderer::{Layer, SharedRenderer};
use super::texture::EguiTexture;
use crate::app::preferences::{Arrangement, Look};
use crate::app::side::{Side, SideNode};
use crate::app::state::State;
use crate::app::theme::{Palette, to_viz};
use crate::tlas::Aabb;
use crate::viz::{self, BoxFrame, DrawList, Quality, RenderTargets, Show, View};

/// The view counts as moving for this long after a change.
const SETTLE_SECONDS: f64 = 0.2;
const LINE_POINTS: f32 = 1.15;

/// Everything that a picture depends on.
#[derive(PartialEq)]
pub struct PictureInputs {
    view: View,
    look: Look,
    layers: Vec<Layer>,
    dark: bool,
}

impl PictureInputs {
    /// The first side's leaves, and every side's wires.
    pub fn new(ui: &Ui, state: &State, view: View, sides: &[Side]) -> Self {
        let look = state.preferences.look;
        let layers = sides.iter().filter_map(|&side| {
            let mut filter = state.filter(side);
            if side != sides[0] {
                filter.show = (filter.show != Show::Leaves).then_some(Show::Wires)?;
            }
            let colouring = Colouring::new(state, side, Palette::of(ui))?;
            Some(Layer { filter, colouring, highlight: highlight(state, side, Palette::of(ui)) })
        });
        Self { view, look, layers: layers.collect(), dark: ui.visuals().dark_mode }
    }
}

struct LastDraw {
    inputs: PictureInputs,
    draw_lists: Vec<DrawList>,
    quality: Quality,
    changed_at: f64,
}

#[derive(Default)]
pub struct BoxPicture {
    targets: RenderTargets,
    texture: EguiTexture,
    drawn: Option<LastDraw>,
}

impl BoxPicture {
    pub fn is_at_rest(&self) -> bool {
        self.drawn.as_ref().is_some_and(|drawn| drawn.quality == Quality::Full)
    }

    /// The node drawn at a pixel, and the point on it.
    pub fn pick(&self, pixel: DVec2) -> Option<(SideNode, DVec3)> {
        let LastDraw { inputs: PictureInputs { view, layers, .. }, draw_lists, .. } =
            self.drawn.as_ref()?;
        let picks =
            layers.iter().zip(draw_lists).filter_map(|(Layer { colouring, .. }, draw_list)| {
                let pick = draw_list.pick(colouring.tree().drawable(), view, pixel)?;
                Some((SideNode { side: colouring.side, node: pick.node }, pick.point))
            });
        let depth = |point: &DVec3| point.dot(view.camera().basis()[2]);
        picks.min_by(|(_, a), (_, b)| depth(a).total_cmp(&depth(b)))
    }

    pub fn draw_lists(&self) -> &[DrawList] {
        self.drawn.as_ref().map_or(&[], |drawn| &drawn.draw_lists)
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        renderer: &mut SharedRenderer,
        inputs: PictureInputs,
        rect: Rect,
    ) {
        let now = ui.input(|input| input.time);
        let settled = |drawn: &LastDraw| now - drawn.changed_at >= SETTLE_SECONDS;
        let redraw = match &self.drawn {
            Some(drawn) if drawn.inputs == inputs => {
                // A slow frame during a pause in a drag would make the drag stutter.
                let is_due = drawn.quality == Quality::Interactive
                    && settled(drawn)
                    && ui.dragged_id().is_none();
                is_due.then_some((Quality::Full, drawn.changed_at))
            }
            // A lone change, such as a flip from A to B, goes straight to full detail.
            Some(drawn) if drawn.inputs.view == inputs.view && settled(drawn) => {
                Some((Quality::Full, now))
            }
            _ => Some((Quality::Interactive, now)),
        };
        if let Some((quality, changed_at)) = redraw {
            let draw_lists = self.draw(ui, renderer, &inputs, quality);
            self.drawn = Some(LastDraw { inputs, draw_lists, quality, changed_at });
        }
        if !self.is_at_rest() {
            ui.request_repaint_after_secs(SETTLE_SECONDS as f32);
        }
        self.texture.paint(ui, rect);
    }

    fn draw(
        &mut self,
        ui: &Ui,
        renderer: &mut SharedRenderer,
        inputs: &PictureInputs,
        quality: Quality,
    ) -> Vec<DrawList> {
        let (PictureInputs { view, look, layers, .. }, palette) = (inputs, Palette::of(ui));
        let sharing = if look.arrangement == Arrangement::Split && quality == Quality::Interactive {
            2
        } else {
            1
        };
        let budget = renderer.boxes.budget(quality) / sharing;
        let draw_lists: Vec<_> =
            layers.iter().map(|layer| renderer.draw_list(layer, view, budget)).collect();

        let first = layers.first().map(|layer| (&layer.filter, layer.colouring.tree().drawable()));
        let scene = first.map_or(Aabb::EMPTY, |(_, tree)| tree.extent());
        let ground =
            (!look.hide_grid).then(|| viz::ground_grid(view, &scene, to_viz(palette.grid)));
        let curve = first.filter(|_| look.morton_curve).and_then(|(filter, tree)| {
            Some(viz::morton_curve(tree, filter.root(tree)?, view, budget / 24))
        });
        let frame = BoxFrame {
            view,
            draw_lists: &draw_lists,
            ground: &ground.unwrap_or_default(),
            paths: &curve.unwrap_or_default(),
            background: to_viz(palette.canvas),
            line_width: LINE_POINTS * ui.pixels_per_point(),
            quality,
        };
        let picture = renderer.boxes.draw(&mut self.targets, &frame);
        self.texture.set(&renderer.gpu, &picture);
        draw_lists
    }

    pub fn free(self, gpu: &RenderState) {
        self.texture.free(gpu);
    }
}
