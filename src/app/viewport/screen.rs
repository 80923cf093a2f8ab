//! Converts between a picture's pixels and the window's points.

use egui::Rect;
use glam::DVec2;

use crate::viz::View;

/// The gap between a picture's edge and what is written on it, in points.
pub const MARGIN: f32 = 8.0;

/// A view, and where its picture lies in the window.
#[derive(Clone, Copy)]
pub struct ScreenView {
    pub view: View,
    pub rect: Rect,
}

impl ScreenView {
    fn pixels_per_point(&self) -> egui::Vec2 {
        egui::Vec2::from(self.view.size().as_vec2().to_array()) / self.rect.size()
    }

    pub fn pixel(&self, point: egui::Pos2) -> DVec2 {
        let offset = (point - self.rect.min) * self.pixels_per_point();
        DVec2::new(offset.x.into(), offset.y.into())
    }

    pub fn point(&self, pixel: DVec2) -> egui::Pos2 {
        self.rect.min + egui::vec2(pixel.x as f32, pixel.y as f32) / self.pixels_per_point()
    }
}
