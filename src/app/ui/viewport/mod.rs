//! The 3D view: one or two pictures through one camera, and what is painted over them.

mod captions;
mod colouring;
mod gizmo;
mod marks;
mod navigation;
mod picture;
mod strip;

use egui::emath::GuiRounding;
use egui::{Rect, Response, Role, Sense, Ui, WidgetInfo};
use egui_wgpu::RenderState;
use glam::{DVec2, UVec2};

pub use self::navigation::{GESTURES, Navigation, Transition};
use self::picture::{Picture, Subject};
use super::command::Command;
use super::pane::Pane;
use super::preferences::Arrangement;
use super::side::{Side, SideNode};
use super::theme::{self, Palette};
use crate::tlas::Aabb;
use crate::viz::{self, Lens, Renderer};

const MARGIN: f32 = 8.0;

pub struct Viewport {
    pub navigation: Navigation,
    gpu: RenderState,
    renderer: Renderer,
    pictures: Vec<Picture>,
}

/// A lens, and where its picture lies in the window.
#[derive(Clone, Copy)]
struct Screen {
    lens: Lens,
    rect: Rect,
}

impl Screen {
    fn pixels_per_point(&self) -> egui::Vec2 {
        egui::Vec2::from(self.lens.size().as_vec2().to_array()) / self.rect.size()
    }

    fn pixel(&self, point: egui::Pos2) -> DVec2 {
        let offset = (point - self.rect.min) * self.pixels_per_point();
        DVec2::new(offset.x.into(), offset.y.into())
    }

    fn point(&self, pixel: DVec2) -> egui::Pos2 {
        self.rect.min + egui::vec2(pixel.x as f32, pixel.y as f32) / self.pixels_per_point()
    }
}

impl Viewport {
    pub fn new(gpu: &RenderState) -> Self {
        Self {
            navigation: Navigation::default(),
            renderer: Renderer::new(&gpu.device, &gpu.queue),
            gpu: gpu.clone(),
            pictures: Vec::new(),
        }
    }

    /// Whether the camera has stopped and every picture has its full detail.
    pub fn is_at_rest(&self) -> bool {
        self.navigation.is_at_rest() && self.pictures.iter().all(Picture::is_at_rest)
    }

    pub fn show(&mut self, ui: &mut Ui, pane: &mut Pane<'_>) {
        let strip = egui::Frame::NONE.inner_margin(egui::Margin::symmetric(8, 5));
        egui::Panel::bottom("viewport strip").frame(strip).show(ui, |ui| strip::show(ui, pane));

        let area = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        if !area.is_positive() {
            return;
        }
        let (left, right) =
            area.split_left_right_at_x(area.center().x.round_to_pixels(ui.pixels_per_point()));
        let focus = pane.state.focus;
        let parts: Vec<(Rect, Vec<Side>)> = match pane.state.preferences.look.arrangement {
            Arrangement::Single => vec![(area, vec![focus])],
            Arrangement::Split => vec![(left, vec![Side::A]), (right, vec![Side::B])],
            Arrangement::Overlay => vec![(area, vec![focus, focus.other()])],
        };
        for unused in self.pictures.drain(parts.len().min(self.pictures.len())..) {
            unused.free(&self.gpu);
        }
        self.pictures.resize_with(parts.len(), Picture::default);
        self.navigation.advance(ui, &pane.state.preferences.look, parts[0].0.aspect_ratio().into());

        // Input comes first, so that both halves of a split are drawn with the same camera.
        let mut responses = Vec::new();
        for ((rect, sides), picture) in parts.iter().zip(&self.pictures) {
            let id = ui.make_persistent_id(("picture", responses.len()));
            let response = ui.interact(*rect, id, Sense::CLICK | Sense::DRAG);
            let name = || format!("Viewport {}", sides[0]);
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name()));
            let screen = self.screen(ui, *rect);
            let scene = pane.state.session.scene().map_or(Aabb::EMPTY, |scene| scene.bounds);
            self.navigation.steer(ui, &response, &screen, |pixel| {
                picture.pick(pixel).map_or_else(
                    || viz::empty_point(&screen.lens, &scene, pixel),
                    |(_, point)| point,
                )
            });
            responses.push(response);
        }
        for (place, ((rect, sides), response)) in parts.iter().zip(responses).enumerate() {
            let screen = self.screen(ui, *rect);
            let picture = &mut self.pictures[place];
            let subject = Subject::new(ui, pane.state, screen.lens, sides);
            picture.show(ui, &self.gpu, &mut self.renderer, subject, *rect);
            marks::paint(ui, pane.state, &screen, sides[0]);
            point_at(ui, pane, &screen, picture, &response);
            captions::show(ui, pane, *rect, picture, sides);
        }
        if parts.len() > 1 {
            ui.painter().vline(left.right(), area.y_range(), (1.0, Palette::of(ui).rule));
        }
        gizmo::show(ui, pane, &self.screen(ui, parts[0].0));
        colouring::legend(ui, pane.state, area.shrink(MARGIN));
    }

    fn screen(&self, ui: &Ui, rect: Rect) -> Screen {
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        let largest = UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d);
        let size = UVec2::new(pixels.x as u32, pixels.y as u32).min(largest);
        Screen { lens: Lens::new(self.navigation.camera(), size), rect }
    }
}

/// Outlines and names the node under the pointer, and selects it on a click.
fn point_at(ui: &Ui, pane: &mut Pane<'_>, screen: &Screen, picture: &Picture, response: &Response) {
    let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) else { return };
    let Some((SideNode { side, node }, _)) = picture.pick(screen.pixel(pointer)) else {
        if response.clicked() {
            pane.act(Command::Deselect);
        }
        return;
    };
    pane.select_on_click(response, side, node);
    if let Some(tree) = pane.state.tree(side)
        && let Some(depth) = tree.survey.depth(node)
    {
        marks::outline(ui, screen, &tree.survey.node(node).bounds, (1.5, Palette::of(ui).strong));
        let label = format!("{side} {node}  ·  depth {depth}  ·  {}", tree.contents(node));
        marks::label(ui, screen.rect, pointer + egui::vec2(16.0, 18.0), &label, theme::BODY);
    }
}
