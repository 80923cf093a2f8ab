//! Moves the camera: by mouse and keys, and in short flights to a goal.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_3};

use egui::{Key, PointerButton, Response, Ui};
use glam::{DVec2, DVec3};

use super::screen::ScreenView;
use crate::app::preferences::Look;
use crate::tlas::Aabb;
use crate::viz::Camera;

const FLIGHT_SECONDS: f32 = 0.3;
const RADIANS_PER_POINT: f64 = 0.006;
/// The distance changes by e for every this many points of scrolling.
const ZOOM_POINTS: f64 = 260.0;
/// In half heights of the view each second.
const FLY_SPEED: f64 = 1.6;
const FLY_KEYS: [(Key, DVec3); 6] = [
    (Key::W, DVec3::Z),
    (Key::S, DVec3::NEG_Z),
    (Key::A, DVec3::NEG_X),
    (Key::D, DVec3::X),
    (Key::Q, DVec3::NEG_Y),
    (Key::E, DVec3::Y),
];

/// The gestures of [`Navigation::handle_input`] and of picking, for the shortcut sheet.
pub const GESTURES: [(&str, &str); 8] = [
    ("Orbit", "Drag"),
    ("Pan", "Middle or Shift+drag"),
    ("Zoom to the cursor", "Wheel"),
    ("Look around", "Right drag"),
    ("Fly (Shift is faster)", "W A S D Q E"),
    ("Select a node", "Click"),
    ("Inspect a ray", "Click a traced pixel"),
    ("Fly to a node", "Double click"),
];

/// Whether the camera jumps to a new place or is animated there.
#[derive(Clone, Copy, PartialEq)]
pub enum Transition {
    Cut,
    Fly,
}

struct Flight {
    from: Camera,
    to: Camera,
    done: f32,
}

#[derive(Default)]
pub struct Navigation {
    camera: Camera,
    flight: Option<Flight>,
    /// A box to frame. It is deferred to the next frame, when the aspect ratio is known.
    to_frame: Option<(Aabb, Transition)>,
    /// The box that was framed last, unless the user has moved since. It stays framed when the
    /// picture changes shape.
    framed: Option<Aabb>,
    aspect: f64,
}

impl Navigation {
    pub fn camera(&self) -> Camera {
        self.camera
    }

    pub fn is_at_rest(&self) -> bool {
        self.flight.is_none() && self.to_frame.is_none()
    }

    pub fn frame(&mut self, bounds: Aabb, transition: Transition) {
        self.to_frame = Some((bounds, transition));
    }

    /// Whether the scene was empty when it was framed.
    pub fn has_framed_empty_scene(&self) -> bool {
        self.framed.is_some_and(|bounds| !bounds.is_valid())
    }

    /// Looks down a world axis, or back up it if that is the view already.
    pub fn look_along(&mut self, axis: usize) {
        let from = self.destination();
        let sign = if from.basis()[2][axis] < -0.999 { 1.0 } else { -1.0 };
        let angles = [(0, 1), (0, -1), (0, 0), (1, 0), (2, 0), (3, 0)];
        let views = angles.map(|(yaw, pitch)| Camera {
            yaw: f64::from(yaw) * FRAC_PI_2,
            pitch: f64::from(pitch) * FRAC_PI_2,
            ..from
        });
        if let Some(view) = views.into_iter().find(|view| view.basis()[2][axis] * sign > 0.999) {
            self.fly_to(self.framed.map_or(view, |bounds| view.framing(&bounds, self.aspect)));
        }
    }

    /// Turns a sixth of the way round the target.
    pub fn step_aside(&mut self) {
        let from = self.destination();
        self.fly_to(Camera { yaw: from.yaw + FRAC_PI_3, ..from });
    }

    /// The camera at the end of the current flight.
    fn destination(&self) -> Camera {
        self.flight.as_ref().map_or(self.camera, |flight| flight.to)
    }

    fn fly_to(&mut self, to: Camera) {
        self.flight = Some(Flight { from: self.camera, to, done: 0.0 });
    }

    /// Takes the camera one frame further.
    pub(super) fn advance(&mut self, ui: &Ui, look: &Look, aspect: f64) {
        if let Some(Flight { to, .. }) = self
            .flight
            .take_if(|flight| (flight.to.up, flight.to.projection) != (look.up, look.projection))
        {
            self.camera = to;
        }
        let shape = (aspect, look.up, look.projection);
        if shape != (self.aspect, self.camera.up, self.camera.projection) {
            (self.aspect, self.camera.up, self.camera.projection) = shape;
            self.to_frame = self.to_frame.or(self.framed.map(|bounds| (bounds, Transition::Cut)));
        }
        if let Some((bounds, transition)) = self.to_frame.take() {
            let from = self.flight.take().map_or(self.camera, |flight| flight.to);
            let goal = from.framing(&bounds, aspect);
            self.framed = Some(bounds);
            match transition {
                Transition::Cut => self.camera = goal,
                Transition::Fly => self.fly_to(goal),
            }
        }
        if let Some(flight) = &mut self.flight {
            flight.done += ui.input(|input| input.stable_dt) / FLIGHT_SECONDS;
            let eased = egui::emath::easing::cubic_out(flight.done.min(1.0));
            self.camera = flight.from.towards(&flight.to, eased.into());
            self.flight.take_if(|flight| flight.done >= 1.0);
            ui.request_repaint();
        }
    }

    /// Handles the mouse and keys over one picture. `surface` finds the point that a pixel shows.
    pub(super) fn handle_input(
        &mut self,
        ui: &Ui,
        response: &Response,
        screen: &ScreenView,
        surface: impl FnOnce(DVec2) -> DVec3,
    ) {
        let before = self.camera;
        let modifiers = ui.input(|input| input.modifiers);
        let drag = DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into());
        if drag != DVec2::ZERO {
            if response.dragged_by(PointerButton::Secondary) {
                self.camera.look(drag * 0.5 * RADIANS_PER_POINT);
            } else if response.dragged_by(PointerButton::Middle) || modifiers.shift {
                let by = drag * DVec2::new(-2.0, 2.0) / f64::from(screen.rect.height());
                self.camera.travel(by.extend(0.0));
            } else {
                self.camera.orbit(drag * RADIANS_PER_POINT);
            }
        }
        if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) =
                ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
            let factor = (-f64::from(scroll) / ZOOM_POINTS).exp() / f64::from(pinch);
            if factor != 1.0 {
                self.camera.zoom_about(surface(screen.pixel(pointer)), factor);
            }
            if !modifiers.command && !ui.text_edit_focused() {
                self.fly(ui, if modifiers.shift { 4.0 * FLY_SPEED } else { FLY_SPEED });
            }
        }
        if self.camera != before {
            (self.flight, self.framed) = (None, None);
        }
    }

    fn fly(&mut self, ui: &Ui, speed: f64) {
        let held = FLY_KEYS.into_iter().filter(|(key, _)| ui.input(|input| input.key_down(*key)));
        if let Some(heading) = held.map(|(_, heading)| heading).reduce(|a, b| a + b) {
            let seconds = ui.input(|input| input.stable_dt).min(0.1);
            self.camera.travel(heading * speed * f64::from(seconds));
            ui.request_repaint();
        }
    }
}
