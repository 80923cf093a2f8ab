//! The 3D view: one or two pictures through one camera, and what is painted over them.

mod box_picture;
mod captions;
mod colouring;
mod gizmo;
mod legend;
mod marks;
mod navigation;
mod ray_marks;
mod ray_pictures;
mod screen;
mod shared_renderer;
mod texture;
mod toolbar;

use egui::emath::GuiRounding;
use egui::{Rect, Response, Role, Sense, Ui, WidgetInfo};
use egui_wgpu::RenderState;
use glam::UVec2;

use self::box_picture::{BoxPicture, PictureInputs};
pub use self::navigation::{GESTURES, Navigation, Transition};
use self::ray_pictures::RayPictures;
use self::screen::{MARGIN, ScreenView};
use self::shared_renderer::SharedRenderer;
use super::command::{Action, Command};
use super::pane::Pane;
use super::preferences::{Arrangement, ViewportMode};
use super::side::{Side, SideNode};
use super::theme::Palette;
use crate::tlas::Aabb;
use crate::viz::{self, View};

pub struct Viewport {
    pub navigation: Navigation,
    renderer: SharedRenderer,
    /// Empty in the ray modes.
    box_pictures: Vec<BoxPicture>,
    ray_pictures: RayPictures,
}

impl Viewport {
    pub fn new(context: &egui::Context, gpu: &RenderState) -> Self {
        Self {
            navigation: Navigation::default(),
            renderer: SharedRenderer::new(gpu),
            box_pictures: Vec::new(),
            ray_pictures: RayPictures::new(context, gpu),
        }
    }

    /// Whether the camera has stopped and every picture has its full detail.
    pub fn is_at_rest(&self) -> bool {
        self.navigation.is_at_rest()
            && self.box_pictures.iter().all(BoxPicture::is_at_rest)
            && self.ray_pictures.is_at_rest()
    }

    pub fn show(&mut self, ui: &mut Ui, pane: &mut Pane<'_>) {
        let frame = egui::Frame::NONE.inner_margin(egui::Margin::symmetric(8, 5));
        egui::Panel::bottom("viewport strip").frame(frame).show(ui, |ui| toolbar::show(ui, pane));

        let area = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        if !area.is_positive() {
            return;
        }
        let (left, right) =
            area.split_left_right_at_x(area.center().x.round_to_pixels(ui.pixels_per_point()));
        let (state, focus) = (pane.state, pane.state.focus);
        let mode = state.preferences.look.mode;
        let parts: Vec<(Rect, Vec<Side>)> = match state.preferences.look.arrangement {
            _ if mode == ViewportMode::Difference => vec![(area, Side::BOTH.into())],
            Arrangement::Overlay if mode != ViewportMode::Boxes => vec![(area, vec![focus])],
            Arrangement::Single => vec![(area, vec![focus])],
            Arrangement::Split => vec![(left, vec![Side::A]), (right, vec![Side::B])],
            Arrangement::Overlay => vec![(area, vec![focus, focus.other()])],
        };
        let drawn = if mode == ViewportMode::Boxes { parts.len() } else { 0 };
        for unused in self.box_pictures.drain(drawn.min(self.box_pictures.len())..) {
            unused.free(&self.renderer.gpu);
        }
        self.box_pictures.resize_with(drawn, BoxPicture::default);
        self.renderer.free_stale_trees(state);
        let mut traced = self.ray_pictures.advance(state);
        self.navigation.advance(ui, &pane.state.preferences.look, parts[0].0.aspect_ratio().into());

        // Input comes first, so that both halves of a split are drawn with the same camera.
        let mut responses = Vec::new();
        for (place, (rect, sides)) in parts.iter().enumerate() {
            let id = ui.make_persistent_id(("picture", place));
            let response = ui.interact(*rect, id, Sense::CLICK | Sense::DRAG);
            let name = || format!("Viewport {}", sides[0]);
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name()));
            let screen = self.screen(ui, *rect);
            let scene = state.model.scene().map_or(Aabb::EMPTY, |scene| scene.bounds);
            self.navigation.handle_input(ui, &response, &screen, |pixel| {
                let surface = match self.box_pictures.get(place) {
                    Some(picture) => picture.pick(pixel).map(|(_, point)| point),
                    None => ray_marks::surface(state, &screen, sides[0], pixel),
                };
                surface.unwrap_or_else(|| viz::empty_point(&screen.view, &scene, pixel))
            });
            responses.push(response);
        }
        for (place, ((rect, sides), response)) in parts.iter().zip(responses).enumerate() {
            let screen = self.screen(ui, *rect);
            if place < drawn {
                self.show_boxes(ui, pane, place, &screen, sides, &response);
            } else {
                traced = traced.and(self.show_rays(ui, pane, &screen, sides, &response));
            }
        }
        if let Err(message) = traced {
            pane.act(Action::Fail(format!("tracing: {message}")));
            pane.act(Action::Mode(ViewportMode::Boxes));
        }
        if parts.len() > 1 {
            ui.painter().vline(left.right(), area.y_range(), (1.0, Palette::of(ui).rule));
        }
        gizmo::show(ui, pane, &self.screen(ui, parts[0].0));
        match mode {
            ViewportMode::Boxes => colouring::legend(ui, state, area.shrink(MARGIN)),
            _ => self.ray_pictures.legend(ui, area.shrink(MARGIN)),
        }
        if self.ray_pictures.is_refining() {
            ui.request_repaint();
        }
    }

    fn show_boxes(
        &mut self,
        ui: &mut Ui,
        pane: &mut Pane<'_>,
        place: usize,
        screen: &ScreenView,
        sides: &[Side],
        response: &Response,
    ) {
        let (state, picture) = (pane.state, &mut self.box_pictures[place]);
        let inputs = PictureInputs::new(ui, state, screen.view, sides);
        picture.show(ui, &mut self.renderer, inputs, screen.rect);
        marks::paint(ui, state, screen, sides[0]);
        ray_marks::paint(ui, state, screen, sides[0]);
        if state.shows_walk() {
            inspect_ray_on_click(pane, screen, sides[0], response);
        } else {
            hover(ui, pane, screen, picture, response);
        }
        captions::show(ui, pane, screen.rect, sides, picture.draw_lists(), |ui| {
            captions::frame(ui, state.model.player.judged_frame());
        });
    }

    fn show_rays(
        &mut self,
        ui: &mut Ui,
        pane: &mut Pane<'_>,
        screen: &ScreenView,
        sides: &[Side],
        response: &Response,
    ) -> Result<(), String> {
        let (state, ray_pictures) = (pane.state, &mut self.ray_pictures);
        ray_pictures.draw(ui, state, screen, sides[0]).map_err(|error| error.to_string())?;
        let walked = state.foremost(sides);
        marks::paint(ui, state, screen, walked);
        ray_marks::paint(ui, state, screen, walked);
        ray_pictures.hover(ui, state, screen, sides[0], response);
        inspect_ray_on_click(pane, screen, walked, response);
        captions::show(ui, pane, screen.rect, sides, &[], |ui| {
            ray_pictures.describe(ui, state, sides[0])
        });
        Ok(())
    }

    fn screen(&self, ui: &Ui, rect: Rect) -> ScreenView {
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        let largest = UVec2::splat(self.renderer.gpu.device.limits().max_texture_dimension_2d);
        let size = UVec2::new(pixels.x as u32, pixels.y as u32).min(largest);
        ScreenView { view: View::new(self.navigation.camera(), size), rect }
    }
}

/// Sends the ray of a clicked pixel to the ray inspector.
fn inspect_ray_on_click(pane: &mut Pane<'_>, screen: &ScreenView, side: Side, response: &Response) {
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked())
        && let Some(ray) = ray_marks::ray_at(pane.state, screen, side, screen.pixel(pointer))
    {
        pane.act(Action::Inspect(side, ray));
    }
}

/// Outlines and names the node under the pointer, and selects it on a click.
fn hover(
    ui: &Ui,
    pane: &mut Pane<'_>,
    screen: &ScreenView,
    picture: &BoxPicture,
    response: &Response,
) {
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
        marks::outline(ui, screen, tree.survey.bounds(node), (1.5, Palette::of(ui).strong));
        let name = tree.survey.name(node);
        let label = format!("{side} {name}  ·  depth {depth}  ·  {}", tree.contents(node));
        marks::beside_pointer(ui, screen, pointer, &label);
    }
}
