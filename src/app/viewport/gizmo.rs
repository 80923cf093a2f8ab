//! The world's axes in a corner of the viewport, and the size of the ground grid.

use egui::{Align2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::marks;
use super::screen::{MARGIN, ScreenView};
use crate::app::command::Command;
use crate::app::pane::Pane;
use crate::app::theme::{self, Palette};
use crate::viz;

const ARM: f32 = 24.0;
const KNOB: f32 = 7.5;

/// A click on an axis looks along it.
pub fn show(ui: &Ui, pane: &mut Pane<'_>, screen: &ScreenView) {
    let (palette, painter) = (Palette::of(ui), ui.painter());
    let radius = ARM + KNOB + 3.0;
    let centre = screen.rect.left_bottom() + vec2(radius + MARGIN, -radius - MARGIN);
    painter.circle_filled(centre, radius, palette.canvas.gamma_multiply(0.7));

    let [right, up, forward] = screen.view.camera().basis();
    let mut axes = [(0, "X", Command::ViewX), (1, "Y", Command::ViewY), (2, "Z", Command::ViewZ)];
    axes.sort_by(|a, b| forward[b.0].total_cmp(&forward[a.0]));
    for (axis, letter, command) in axes {
        let tip = centre + vec2(right[axis] as f32, -up[axis] as f32) * ARM;
        let knob = Rect::from_center_size(tip, Vec2::splat(2.0 * KNOB));
        let response = ui.interact(knob, ui.make_persistent_id(letter), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, command.spec().name));
        let colour = if response.hovered() { palette.strong } else { palette.axes[axis] };
        painter.line_segment([centre, tip], (1.5, colour));
        painter.circle_filled(tip, KNOB, colour);
        painter.text(tip, Align2::CENTER_CENTER, letter, theme::bold(10.0), palette.canvas);
        if response.on_hover_text(command.spec().name).clicked() {
            pane.act(command);
        }
    }
    let look = &pane.state.preferences.look;
    if !look.hide_grid && look.mode.ray_mode().is_none() {
        let step = format!("grid {:?}", viz::grid_step(&screen.view) as f32);
        let place = centre + vec2(radius + 8.0, radius - 19.0);
        marks::label(ui, screen.rect, place, step.trim_end_matches(".0"), theme::SMALL);
    }
}
