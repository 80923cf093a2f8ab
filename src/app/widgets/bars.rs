//! Bar charts of both trees: a quantity against depth, or a count against size.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use egui::{Align2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::app::command::Action;
use crate::app::format;
use crate::app::pane::Pane;
use crate::app::side::Side;
use crate::app::state::State;
use crate::app::theme::{self, Palette};
use crate::oracle::{Level, Metrics};

/// A damaged tree can be as deep as it is large. Depths past this are left out.
const MAX_BARS: usize = 128;
const AXIS_HEIGHT: f32 = 18.0;
/// Sizes up to this power of two have a bar each. Above it, each bar ends at the next power.
const EXACT_SIZES: u32 = 8;

/// Pairs of bars, A's and B's, for each depth. A click shows that depth in the viewport.
pub fn depth_bars(
    ui: &mut Ui,
    pane: &mut Pane<'_>,
    name: &str,
    height: f32,
    value: impl Fn(&Level) -> f64,
    words: impl Fn(&Level) -> String,
) {
    let state = pane.state;
    let levels =
        Side::BOTH.map(|side| state.tree(side).map_or(&[][..], |tree| &tree.metrics.levels));
    let level = |side: Side, depth: usize| levels[side].get(depth).copied().unwrap_or_default();
    let deepest = levels[0].len().max(levels[1].len());
    let depths = deepest.clamp(1, MAX_BARS);
    let [least, most] = state.filter(state.focus).depths.map(|depth| depth as usize);
    let chart = BarChart {
        slots: 0..depths,
        underlined: least..most.saturating_add(1),
        note: (deepest > depths).then(|| format!("first {depths} depths")),
        name: &|depth| format!("{name} {depth}"),
        tick: &|depth| depth.to_string(),
        value: &|side, depth| value(&level(side, depth)),
    };
    let clicked = chart.show(ui, height, |ui, depth| {
        ui.strong(format!("Depth {depth}"));
        both_sides(ui, |side| words(&level(side, depth)));
        ui.weak("Click to see only this depth, and again to go back.");
    });
    if let Some(depth) = clicked {
        pane.act(Action::ToggleDepth(depth as u32));
    }
}

/// Pairs of bars for how many nodes have each size, which is a number of `things`. The scale is
/// logarithmic, since one huge leaf among thousands of small ones is what has to be seen.
pub fn size_bars(
    ui: &mut Ui,
    state: &State,
    things: [&str; 2],
    height: f32,
    counts: fn(&Metrics) -> &BTreeMap<u32, u32>,
) {
    let counts = Side::BOTH.map(|side| Some(counts(&state.tree(side)?.metrics)));
    let count = |side: Side, bin| -> u32 {
        counts[side].map_or(0, |counts| counts.range(sizes_in(bin)).map(|(_, count)| count).sum())
    };
    let sizes = || counts.iter().flatten().flat_map(|counts| counts.keys().copied());
    let (least, most) = (sizes().min().unwrap_or(1).min(1), sizes().max().unwrap_or(1));
    let title = |bin| match sizes_in(bin).into_inner() {
        (first, last) if first == last => format::counted(last as usize, things[0], things[1]),
        (first, last) => {
            format!("{} to {} {}", format::count(first), format::count(last), things[1])
        }
    };
    let chart = BarChart {
        slots: bin_of(least)..bin_of(most) + 1,
        underlined: 0..0,
        note: Some("log scale".into()),
        name: &|bin| {
            let [a, b] = Side::BOTH.map(|side| format::count(count(side, bin)));
            format!("With {}: {a} in A, {b} in B", title(bin))
        },
        tick: &|bin| match *sizes_in(bin).end() {
            last @ ..1024 => last.to_string(),
            last @ ..0x10_0000 => format!("{}k", last >> 10),
            last => format!("{}M", last >> 20),
        },
        value: &|side, bin| f64::from(count(side, bin)).ln_1p(),
    };
    chart.show(ui, height, |ui, bin| {
        ui.strong(format!("With {}", title(bin)));
        both_sides(ui, |side| format::count(count(side, bin)));
    });
}

fn bin_of(size: u32) -> usize {
    if size <= EXACT_SIZES {
        return size as usize;
    }
    (EXACT_SIZES + 1 + ((size - 1) / EXACT_SIZES).ilog2()) as usize
}

fn sizes_in(bin: usize) -> RangeInclusive<u32> {
    let Some(doublings) = (bin as u32).checked_sub(EXACT_SIZES + 1) else {
        return bin as u32..=bin as u32;
    };
    let below = EXACT_SIZES << doublings;
    below + 1..=below.saturating_mul(2)
}

fn both_sides(ui: &mut Ui, words: impl Fn(Side) -> String) {
    for side in Side::BOTH {
        ui.colored_label(Palette::of(ui).side(side), format!("{side}  {}", words(side)));
    }
}

/// A row of numbered slots, each with A's bar and B's.
struct BarChart<'a> {
    slots: Range<usize>,
    underlined: Range<usize>,
    /// For the top right corner.
    note: Option<String>,
    /// A slot's accessible name.
    name: &'a dyn Fn(usize) -> String,
    /// What the axis says under a slot.
    tick: &'a dyn Fn(usize) -> String,
    value: &'a dyn Fn(Side, usize) -> f64,
}

impl BarChart<'_> {
    /// Returns the slot that was clicked.
    fn show(&self, ui: &mut Ui, height: f32, tooltip: impl Fn(&mut Ui, usize)) -> Option<usize> {
        let palette = Palette::of(ui);
        let values = self.slots.clone().flat_map(|at| Side::BOTH.map(|it| (self.value)(it, at)));
        let highest = values.fold(f64::MIN_POSITIVE, f64::max);

        let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let chart = frame.with_max_y(frame.bottom() - AXIS_HEIGHT);
        let (painter, step) = (ui.painter(), (chart.width() / self.slots.len() as f32).min(44.0));
        let label_every = [1, 2, 5, 10, 20].into_iter().find(|every| *every as f32 * step >= 22.0);
        painter.hline(chart.x_range(), chart.bottom() + 0.5, (1.0, palette.rule));
        if let Some(note) = &self.note {
            painter.text(chart.right_top(), Align2::RIGHT_TOP, note, theme::SMALL, palette.weak);
        }

        let mut clicked = None;
        for (place, at) in self.slots.clone().enumerate() {
            let left = chart.left() + place as f32 * step;
            let slot = Rect::from_x_y_ranges(left..=left + step, chart.y_range());
            let name = (self.name)(at);
            let response = ui.interact(slot, ui.make_persistent_id(&name), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
            if response.hovered() {
                painter.rect_filled(slot, 2.0, palette.raised);
            }
            if self.underlined.contains(&at) {
                painter.hline(slot.x_range(), chart.bottom() + 1.5, (2.0, palette.weak));
            }
            let width = step * 0.42;
            for side in Side::BOTH {
                let share = ((self.value)(side, at) / highest) as f32;
                if share > 0.0 {
                    let left = slot.center().x - if side == Side::A { width } else { 0.0 };
                    let top = chart.bottom() - (share * chart.height()).max(1.0);
                    let bar = Rect::from_x_y_ranges(left..=left + width, top..=chart.bottom());
                    painter.rect_filled(bar, 0.0, palette.side(side));
                }
            }
            if place % label_every.unwrap_or(50) == 0 {
                let (below, tick) = (pos2(slot.center().x, frame.bottom()), (self.tick)(at));
                painter.text(below, Align2::CENTER_BOTTOM, tick, theme::SMALL, palette.weak);
            }
            if response.on_hover_ui_at_pointer(|ui| tooltip(ui, at)).clicked() {
                clicked = Some(at);
            }
        }
        clicked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_is_in_its_bin_and_in_no_other() {
        for size in (0..70).chain([1024, 1025, 1 << 31, u32::MAX]) {
            let holding = (0..=bin_of(u32::MAX)).filter(|&bin| sizes_in(bin).contains(&size));
            assert_eq!(Vec::from_iter(holding), [bin_of(size)], "{size}");
        }
    }
}
