//! The parts of a legend. It is laid out from the right, so each adds its widgets in reverse.

use egui::{Align, Color32, Layout, Rect, Sense, Ui, UiBuilder, vec2};

use super::marks;
use crate::app::theme::{Palette, to_egui};
use crate::app::widgets;
use crate::viz::ColourMap;

/// Shows `contents` in the bottom right corner of `area`.
pub fn corner(ui: &mut Ui, area: Rect, contents: impl FnOnce(&mut Ui)) {
    let corner = UiBuilder::new().id_salt("legend").max_rect(area.with_min_y(area.bottom() - 24.0));
    let mut ui = ui.new_child(corner.layout(Layout::right_to_left(Align::Center)));
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    marks::backing(Palette::of(&ui)).show(&mut ui, contents);
}

pub fn keys<const N: usize>(ui: &mut Ui, entries: [(Color32, String); N]) {
    for (colour, name) in entries.into_iter().rev() {
        ui.label(name);
        widgets::swatch(ui, colour);
    }
}

pub fn ramp(ui: &mut Ui, map: ColourMap, low: &str, high: &str) {
    const STEPS: usize = 48;
    ui.label(high);
    let (bar, _) = ui.allocate_exact_size(vec2(2.0 * STEPS as f32, 8.0), Sense::hover());
    for step in 0..STEPS {
        let colour = to_egui(map.at(step as f32 / (STEPS - 1) as f32));
        ui.painter().rect_filled(bar.with_min_x(bar.left() + 2.0 * step as f32), 0.0, colour);
    }
    ui.label(low);
}
