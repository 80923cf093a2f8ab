//! One rendered picture. It is drawn again only when its subject changes, and once more in full
//! detail when the changes stop.

use egui::{Rect, Ui};
use egui_wgpu::RenderState;
use glam::{DVec2, DVec3};

use super::colouring::{Colouring, spotlight};
use super::painter::{Layer, Painter};
use super::texture::Texture;
use crate::app::preferences::{Arrangement, Look};
use crate::app::side::{Side, SideNode};
use crate::app::state::State;
use crate::app::theme::{Palette, to_viz};
use crate::tlas::Aabb;
use crate::viz::{self, Canvas, Cut, Frame, Lens, Pace, Show};

/// The view counts as moving for this long after a change.
const SETTLE_SECONDS: f64 = 0.2;
const LINE_POINTS: f32 = 1.15;

/// Everything that decides a picture.
#[derive(PartialEq)]
pub struct Subject {
    lens: Lens,
    look: Look,
    layers: Vec<Layer>,
    dark: bool,
}

impl Subject {
    /// The first side's leaves, and every side's wires.
    pub fn new(ui: &Ui, state: &State, lens: Lens, sides: &[Side]) -> Self {
        let look = state.preferences.look;
        let layers = sides.iter().filter_map(|&side| {
            let mut filter = state.filter(side);
            if side != sides[0] {
                filter.show = (filter.show != Show::Leaves).then_some(Show::Wires)?;
            }
            let colouring = Colouring::new(state, side, Palette::of(ui))?;
            Some(Layer { filter, colouring, spotlight: spotlight(state, side, Palette::of(ui)) })
        });
        Self { lens, look, layers: layers.collect(), dark: ui.visuals().dark_mode }
    }
}

struct Drawn {
    subject: Subject,
    cuts: Vec<Cut>,
    pace: Pace,
    changed_at: f64,
}

#[derive(Default)]
pub struct Picture {
    canvas: Canvas,
    texture: Texture,
    drawn: Option<Drawn>,
}

impl Picture {
    pub fn is_at_rest(&self) -> bool {
        self.drawn.as_ref().is_some_and(|drawn| drawn.pace == Pace::Resting)
    }

    /// The node drawn at a pixel, and the point on it.
    pub fn pick(&self, pixel: DVec2) -> Option<(SideNode, DVec3)> {
        let Drawn { subject: Subject { lens, layers, .. }, cuts, .. } = self.drawn.as_ref()?;
        let picks = layers.iter().zip(cuts).filter_map(|(Layer { colouring, .. }, cut)| {
            let pick = cut.pick(colouring.tree().drawable(), lens, pixel)?;
            Some((SideNode { side: colouring.side, node: pick.node }, pick.point))
        });
        let depth = |point: &DVec3| point.dot(lens.camera().basis()[2]);
        picks.min_by(|(_, a), (_, b)| depth(a).total_cmp(&depth(b)))
    }

    pub fn cuts(&self) -> &[Cut] {
        self.drawn.as_ref().map_or(&[], |drawn| &drawn.cuts)
    }

    pub fn show(&mut self, ui: &Ui, painter: &mut Painter, subject: Subject, rect: Rect) {
        let now = ui.input(|input| input.time);
        let settled = |drawn: &Drawn| now - drawn.changed_at >= SETTLE_SECONDS;
        let redraw = match &self.drawn {
            Some(drawn) if drawn.subject == subject => {
                // A pause in a drag is no time for a slow frame.
                let is_due =
                    drawn.pace == Pace::Moving && settled(drawn) && ui.dragged_id().is_none();
                is_due.then_some((Pace::Resting, drawn.changed_at))
            }
            // A lone change, such as a flip from A to B, goes straight to full detail.
            Some(drawn) if drawn.subject.lens == subject.lens && settled(drawn) => {
                Some((Pace::Resting, now))
            }
            _ => Some((Pace::Moving, now)),
        };
        if let Some((pace, changed_at)) = redraw {
            let cuts = self.draw(ui, painter, &subject, pace);
            self.drawn = Some(Drawn { subject, cuts, pace, changed_at });
        }
        if !self.is_at_rest() {
            ui.request_repaint_after_secs(SETTLE_SECONDS as f32);
        }
        self.texture.paint(ui, rect);
    }

    fn draw(&mut self, ui: &Ui, painter: &mut Painter, subject: &Subject, pace: Pace) -> Vec<Cut> {
        let (Subject { lens, look, layers, .. }, palette) = (subject, Palette::of(ui));
        let sharing =
            if look.arrangement == Arrangement::Split && pace == Pace::Moving { 2 } else { 1 };
        let budget = painter.renderer.budget(pace) / sharing;
        let cuts: Vec<_> = layers.iter().map(|layer| painter.cut(layer, lens, budget)).collect();

        let first = layers.first().map(|layer| (&layer.filter, layer.colouring.tree().drawable()));
        let scene = first.map_or(Aabb::EMPTY, |(_, tree)| tree.extent());
        let ground =
            (!look.hide_grid).then(|| viz::ground_grid(lens, &scene, to_viz(palette.grid)));
        let curve = first.filter(|_| look.morton_curve).and_then(|(filter, tree)| {
            Some(viz::morton_curve(tree, filter.root(tree)?, lens, budget / 24))
        });
        let frame = Frame {
            lens,
            cuts: &cuts,
            ground: &ground.unwrap_or_default(),
            paths: &curve.unwrap_or_default(),
            background: to_viz(palette.canvas),
            line_width: LINE_POINTS * ui.pixels_per_point(),
            pace,
        };
        let picture = painter.renderer.draw(&mut self.canvas, &frame);
        self.texture.set(&painter.gpu, &picture);
        cuts
    }

    pub fn free(self, gpu: &RenderState) {
        self.texture.free(gpu);
    }
}
