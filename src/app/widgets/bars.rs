//! A quantity of both trees against depth.

use egui::{Align2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::app::command::Action;
use crate::app::pane::Pane;
use crate::app::side::Side;
use crate::app::theme::{self, Palette};
use crate::oracle::Level;

/// A damaged tree can be as deep as it is large. Depths past this are left out.
const MAX_BARS: usize = 128;
const AXIS_HEIGHT: f32 = 18.0;

/// Pairs of bars, A's and B's, for each depth. A click shows that depth in the viewport.
pub fn depth_bars(
    ui: &mut Ui,
    pane: &mut Pane<'_>,
    name: &str,
    height: f32,
    value: impl Fn(&Level) -> f64,
    words: impl Fn(&Level) -> String,
) {
    let (palette, state) = (Palette::of(ui), pane.state);
    let levels =
        Side::BOTH.map(|side| state.tree(side).map_or(&[][..], |tree| &tree.metrics.levels));
    let deepest = levels[0].len().max(levels[1].len());
    let depths = deepest.clamp(1, MAX_BARS);
    let values = levels.iter().flat_map(|levels| levels.iter().take(depths)).map(&value);
    let highest = values.fold(f64::MIN_POSITIVE, f64::max);

    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let chart = frame.with_max_y(frame.bottom() - AXIS_HEIGHT);
    let (painter, step) = (ui.painter(), (chart.width() / depths as f32).min(44.0));
    let label_every = [1, 2, 5, 10, 20].into_iter().find(|every| *every as f32 * step >= 22.0);
    let [least, most] = state.filter(state.focus).depths.map(|depth| depth as usize);
    painter.hline(chart.x_range(), chart.bottom() + 0.5, (1.0, palette.rule));
    if deepest > depths {
        let note = format!("first {depths} depths");
        painter.text(chart.right_top(), Align2::RIGHT_TOP, note, theme::SMALL, palette.weak);
    }

    for depth in 0..depths {
        let left = chart.left() + depth as f32 * step;
        let slot = Rect::from_x_y_ranges(left..=left + step, chart.y_range());
        let response = ui.interact(slot, ui.make_persistent_id((name, depth)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} {depth}")));
        if response.hovered() {
            painter.rect_filled(slot, 2.0, palette.raised);
        }
        if (least..=most).contains(&depth) {
            painter.hline(slot.x_range(), chart.bottom() + 1.5, (2.0, palette.weak));
        }
        let width = step * 0.42;
        for side in Side::BOTH {
            let share = levels[side].get(depth).map_or(0.0, |level| value(level) / highest) as f32;
            if share > 0.0 {
                let left = slot.center().x - if side == Side::A { width } else { 0.0 };
                let top = chart.bottom() - (share * chart.height()).max(1.0);
                let bar = Rect::from_x_y_ranges(left..=left + width, top..=chart.bottom());
                painter.rect_filled(bar, 0.0, palette.side(side));
            }
        }
        if depth % label_every.unwrap_or(50) == 0 {
            let below = pos2(slot.center().x, frame.bottom());
            painter.text(below, Align2::CENTER_BOTTOM, depth, theme::SMALL, palette.weak);
        }
        let response = response.on_hover_ui_at_pointer(|ui| {
            ui.strong(format!("Depth {depth}"));
            for side in Side::BOTH {
                let level = levels[side].get(depth).copied().unwrap_or_default();
                ui.colored_label(palette.side(side), format!("{side}  {}", words(&level)));
            }
            ui.weak("Click to see only this depth, and again to go back.");
        });
        if response.clicked() {
            pane.act(Action::ToggleDepth(depth as u32));
        }
    }
}
