//! The controls under the viewport.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use egui::{DragValue, RangeSlider, Ui};

use crate::app::command::{Action, Command};
use crate::app::pane::Pane;
use crate::app::preferences::Arrangement;
use crate::app::widgets::{self, quiet_button};
use crate::viz::Show;

/// Shortcuts to menu commands. They are left out when there is no room.
const EXTRAS: [(Command, &str); 3] = [
    (Command::FrameAll, "Frame all"),
    (Command::MortonCurve, "Curve"),
    (Command::Orthographic, "Ortho"),
];
const EXTRA_WIDTH: f32 = 70.0;
/// Below this width the controls have no labels.
const LABELLED_WIDTH: f32 = 530.0;

/// The names and help texts of the "Show" list, which `shot --show` shares.
impl ValueEnum for Show {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Tree, Self::Range, Self::Leaves, Self::Wires]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Tree => ("tree", "Every leaf, and the internal nodes in the depth range"),
            Self::Range => ("range", "The nodes in the depth range and nothing else"),
            Self::Leaves => ("leaves", "Leaves only"),
            Self::Wires => ("wires", "The internal nodes in the depth range, without leaves"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let mode = pane.state.preferences.look.mode;
    ui.horizontal(|ui| {
        if let Some(mode) = widgets::value_choice(ui, "Mode", &mode) {
            pane.act(Action::Mode(mode));
        }
        ui.add_space(6.0);
        if mode.ray_mode().is_some() {
            ui.weak("Click a pixel to inspect its ray");
        } else {
            box_controls(ui, pane);
        }
        ui.add_space(6.0);
        for (command, label) in EXTRAS {
            let is_of_use = command != Command::MortonCurve || mode.ray_mode().is_none();
            if is_of_use && ui.available_width() >= EXTRA_WIDTH {
                pane.button(ui, command, quiet_button(label));
            }
        }
    });
}

fn box_controls(ui: &mut Ui, pane: &mut Pane<'_>) {
    let (state, width) = (pane.state, ui.available_width());
    let (filter, look) = (state.filter(state.focus), state.preferences.look);
    let term = |ui: &mut Ui, name, help| {
        if width >= LABELLED_WIDTH {
            widgets::term(ui, name, help);
        }
    };
    term(ui, "Show", "Leaves are drawn solid, and internal nodes as wire.");
    if let Some(show) = widgets::value_choice(ui, "Show", &filter.show) {
        pane.act(Action::Show(show));
    }
    ui.add_space(6.0);
    term(ui, "Depth", "The depths whose nodes are drawn. The root has depth 0.");
    let deepest = state.deepest().max(1);
    let shown = filter.depths.map(|depth| depth.min(deepest));
    let [mut least, mut most] = shown;
    ui.spacing_mut().slider_width = (width * 0.15).min(200.0);

    ui.add_enabled_ui(filter.show != Show::Leaves, |ui| {
        ui.add(DragValue::new(&mut least).range(0..=most).speed(0.1))
            .accessible_name("Least depth");
        ui.add(
            RangeSlider::new(&mut least, &mut most, 0..=deepest).smart_aim(false).show_value(false),
        )
        .accessible_name("Depth range");
        ui.add(DragValue::new(&mut most).range(least..=deepest).speed(0.1))
            .accessible_name("Greatest depth");
    });
    if [least, most] != shown {
        pane.act(Action::Depths([least, most]));
    }
    ui.add_space(6.0);
    term(ui, "Colour", "What a box's colour says. An overlay colours by side.");
    ui.add_enabled_ui(look.arrangement != Arrangement::Overlay, |ui| {
        if let Some(colour_by) = widgets::value_choice(ui, "Colour by", &look.colour_by) {
            pane.act(Action::ColourBy(colour_by));
        }
    });
}
