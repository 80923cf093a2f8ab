//! A moving scene: its controls, and what each frame cost on both sides.

use egui::{Button, DragValue, Label, RichText, Ui};
use egui_plot::{GridMark, HoverPosition, Line, Plot, Points};

use crate::app::command::{Action, Command};
use crate::app::format;
use crate::app::pane::Pane;
use crate::app::side::Side;
use crate::app::state::State;
use crate::app::theme::Palette;
use crate::app::widgets::{self, quiet_button};
use crate::hunt::playback::{FrameStats, History, SideStats};

/// One of the plots.
struct Quantity {
    name: &'static str,
    help: &'static str,
    of: fn(&SideStats) -> Option<f64>,
    words: fn(f64) -> String,
}

const QUANTITIES: [Quantity; 3] = [
    Quantity {
        name: "Build time",
        help: "A's on the device. B's on the CPU: its edits, treelet pass and flatten.",
        of: |stats| Some(stats.build_time?.as_secs_f64() * 1e6),
        words: format::micros,
    },
    Quantity {
        name: "Uploaded",
        help: "A sends the boxes that changed, and the row list if it did. B sends its whole tree.",
        of: |stats| Some(stats.uploaded_bytes? as f64),
        words: format::bytes,
    },
    Quantity {
        name: "SAH cost",
        help: "A is rebuilt in every frame. B keeps its topology as things move, so it decays.",
        of: |stats| stats.sah,
        words: format::rounded,
    },
];

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    ui.horizontal(|ui| controls(ui, pane));
    let Some(history) = pane.state.model.player.history() else {
        let what = "Play moves, adds and removes this scene's instances. A is rebuilt on the GPU in every frame; B is the legacy tree, edited in place.";
        return widgets::hint(ui, pane.state.model.why_no_playback().unwrap_or(what.into()));
    };
    ui.spacing_mut().item_spacing.x = 18.0;
    ui.columns(QUANTITIES.len(), |columns| {
        for (ui, quantity) in columns.iter_mut().zip(&QUANTITIES) {
            ui.spacing_mut().item_spacing.x = 8.0;
            plot(ui, history, quantity);
        }
    });
}

fn controls(ui: &mut Ui, pane: &mut Pane<'_>) {
    let player = &pane.state.model.player;
    let play = if player.is_playing() { "Pause" } else { "▶ Play" };
    let buttons =
        [(Command::Play, play), (Command::NextFrame, "Step"), (Command::Rewind, "Rewind")];
    widgets::joined(ui, buttons, |ui, (command, label), corners| {
        let button = Button::new(label).min_size(egui::vec2(58.0, 0.0));
        pane.button(ui, command, button.corner_radius(corners));
    });
    widgets::term(ui, "Seed", "The same seed gives the same motion on every machine.");
    let mut seed = player.seed();
    let field = DragValue::new(&mut seed).speed(0.05).update_while_editing(false);
    if ui.add(field).accessible_name("Motion seed").changed() {
        pane.act(Action::MotionSeed(seed));
    }
    pane.button(ui, Command::JudgeEveryFrame, quiet_button("Judge every frame"));
    if player.has_failed() && pane.state.tree(pane.state.focus).is_some_and(|tree| !tree.passed()) {
        pane.button(ui, Command::SaveFixture, Button::new("Save fixture…"));
    }
    if let Some(progress) = progress(pane.state, Palette::of(ui)) {
        ui.add(Label::new(progress).truncate());
    }
}

fn progress(state: &State, palette: &Palette) -> Option<RichText> {
    let player = &state.model.player;
    let error = state.trees().find_map(|(side, tree)| Some((side, tree.findings.first_error()?)));
    if let Some((frame, (side, error))) = player.judged_frame().zip(error) {
        let text = format!("✗ Frame {} is bad in {side}: {}", format::count(frame), error.message);
        return Some(RichText::new(text).color(palette.error));
    }
    let history = player.history()?;
    let FrameStats { frame, instances, .. } = history.frames().next_back()?;
    let judged = history.frames().filter(|stats| stats.b.uploaded_bytes.is_some()).count();
    Some(RichText::new(format!(
        "Frame {}  ·  N = {}  ·  {} of the last {} judged",
        format::count(frame),
        format::count(instances),
        format::count(judged),
        format::count(history.frames().count()),
    )))
}

fn plot(ui: &mut Ui, history: &History, Quantity { name, help, of, words }: &Quantity) {
    let palette = Palette::of(ui);
    let series = Side::BOTH.map(|side| {
        let point = |stats: &FrameStats| Some([stats.frame.into(), of(&[stats.a, stats.b][side])?]);
        history.frames().filter_map(point).collect::<Vec<[f64; 2]>>()
    });
    widgets::heading(ui, name, help, |ui| {
        for side in Side::BOTH.into_iter().rev() {
            let latest = series[side].last().map_or(format::NONE.into(), |[_, y]| words(*y));
            ui.colored_label(palette.side(side), format!("{side} {latest}"));
        }
    });
    if series.iter().all(Vec::is_empty) {
        return widgets::hint(ui, "No frame has one so far.");
    }
    let first = history.frames().next().map_or(0.0, |stats| stats.frame.into());
    let plot = widgets::fixed_plot(Plot::new(name))
        .include_x(first)
        .include_x(first + 10.0)
        .include_y(0.0)
        .x_grid_spacer(|input| round_marks(input.bounds, 5.0))
        .y_grid_spacer(|input| round_marks(input.bounds, 4.0))
        .grid_color(palette.rule)
        .x_axis_formatter(|mark, _| format::count(mark.value))
        .y_axis_formatter(|mark, _| axis_label(mark.value, *words))
        .y_axis_min_width(52.0)
        .label_formatter(|hover| {
            let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else {
                return None;
            };
            Some(format!("{plot_name} in frame {}: {}", position.x, words(position.y)))
        });
    plot.show(ui, |plot| {
        for (side, points) in Side::BOTH.into_iter().zip(series) {
            let (name, colour) = (side.to_string(), palette.side(side));
            let latest = Vec::from_iter(points.last().copied());
            plot.line(Line::new(&name, points).color(colour).width(1.5));
            plot.points(Points::new(name, latest).color(colour).radius(2.5));
        }
    });
}

/// A round value needs no zeros after its point.
fn axis_label(value: f64, words: fn(f64) -> String) -> String {
    let text = if value > 0.0 { words(value) } else { "0".into() };
    let (number, unit) = text.split_once(' ').unwrap_or((&text, ""));
    let number = number.parse::<f64>().map_or(number.into(), |number| number.to_string());
    format!("{number} {unit}")
}

/// At most about `most` whole numbers from 0 up, at a round step.
fn round_marks((low, high): (f64, f64), most: f64) -> Vec<GridMark> {
    let least = ((high - low) / most).max(1.0);
    let decade = 10_f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|step| step * decade);
    let step = steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    let places = (low / step).ceil().max(0.0) as u64..=(high / step) as u64;
    // A plot fades a mark by its step size, and these are all meant to be read.
    places.map(|place| GridMark { value: place as f64 * step, step_size: high - low }).collect()
}
