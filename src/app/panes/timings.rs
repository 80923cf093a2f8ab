//! Where each side's build spends its time.

use egui::{Align2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::app::side::Side;
use crate::app::state::State;
use crate::app::theme::{self, Palette};
use crate::app::{format, widgets};
use crate::run::{Spread, Timing};

const NAME_GAP: f32 = 10.0;
const VALUE_WIDTH: f32 = 56.0;

pub fn show(ui: &mut Ui, state: &State) {
    let help = "A bar is the median of repeated builds, and its whisker spans the fastest to the \
        95th percentile. Each side has its own scale.\n\nEach GPU pass is timed on its own with \
        timestamp queries, which adds a few microseconds to it. So the passes add up to more than \
        the build time, which is measured in one piece.";
    widgets::heading(ui, "Time by pass", help, |_| {});
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = 19.0;
    let timings = Side::BOTH.into_iter().filter_map(|side| state.model.timing(side));
    let names = timings.flat_map(rows).map(|(name, _)| name.to_owned());
    let name_width = widgets::widest(ui, names, &theme::SMALL) + NAME_GAP;
    for side in Side::BOTH {
        ui.horizontal(|ui| {
            widgets::badge(ui, side);
            ui.add(egui::Label::new(state.model.side_name(side)).truncate());
        });
        match state.model.timing(side) {
            Some(timing) => passes(ui, side, timing, name_width),
            None => _ = ui.weak(state.model.why_untimed(side)),
        }
        ui.add_space(4.0);
    }
}

/// A GPU build's passes, a CPU build's phases, or else the whole.
fn rows(timing: &Timing) -> Vec<(&str, Spread)> {
    match [&timing.passes, &timing.parts].into_iter().find(|parts| !parts.is_empty()) {
        Some(parts) => parts.iter().map(|part| (part.name.as_str(), part.times)).collect(),
        None => vec![("whole build", timing.whole)],
    }
}

fn passes(ui: &mut Ui, side: Side, timing: &Timing, name_width: f32) {
    if timing.loops_bounded {
        ui.small("With the loop budget, which costs time.");
    }
    let phases = &rows(timing);
    // One slow sample must not flatten every bar, so a whisker may run off the end.
    let longest = phases
        .iter()
        .map(|(_, time)| time.p95.min(1.3 * time.median))
        .fold(f64::MIN_POSITIVE, f64::max);
    let (palette, painter) = (Palette::of(ui), ui.painter().clone());
    for (name, Spread { fastest, median, p95, .. }) in phases {
        let (row, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
        let track = (row.left() + name_width)..=(row.right() - VALUE_WIDTH);
        let x = |micros: &f64| egui::lerp(track.clone(), (micros / longest).min(1.0) as f32);
        let (middle, value) = (row.center().y, format::micros(*median));
        let bar =
            Rect::from_min_max(pos2(x(&0.0), middle - 4.5), pos2(x(median) + 1.0, middle + 4.5));
        painter.rect_filled(bar, 1.5, palette.side(side));
        painter.hline(x(fastest)..=x(p95), middle, (1.0, palette.text));
        if *p95 <= longest {
            painter.vline(x(p95), middle - 2.5..=middle + 2.5, (1.0, palette.text));
        }
        painter.text(row.left_center(), Align2::LEFT_CENTER, name, theme::SMALL, palette.weak);
        painter.text(row.right_center(), Align2::RIGHT_CENTER, &value, theme::SMALL, palette.text);
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name} {value}")));
        let [fastest, p95] = [*fastest, *p95].map(format::micros);
        response.on_hover_text(format!(
            "{name}: median {value}, fastest {fastest}, 95th percentile {p95}"
        ));
    }
}
