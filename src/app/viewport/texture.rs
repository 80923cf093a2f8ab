//! A rendered picture as egui paints it.

use egui::{Color32, Rect, TextureId, Ui, pos2};
use egui_wgpu::RenderState;

#[derive(Default)]
pub struct EguiTexture(Option<TextureId>);

impl EguiTexture {
    pub fn set(&mut self, gpu: &RenderState, picture: &wgpu::TextureView) {
        let (mut egui, filter) = (gpu.renderer.write(), wgpu::FilterMode::Nearest);
        match self.0 {
            Some(id) => {
                egui.update_egui_texture_from_wgpu_texture(&gpu.device, picture, filter, id)
            }
            None => self.0 = Some(egui.register_native_texture(&gpu.device, picture, filter)),
        }
    }

    pub fn paint(&self, ui: &Ui, rect: Rect) {
        if let Some(id) = self.0 {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            ui.painter().image(id, rect, whole, Color32::WHITE);
        }
    }

    pub fn free(self, gpu: &RenderState) {
        if let Some(id) = self.0 {
            gpu.renderer.write().free_texture(&id);
        }
    }
}
