//! The controls under the viewport.

use egui::{DragValue, RangeSlider, Ui};

use crate::app::ui::command::{Action, Command};
use crate::app::ui::pane::Pane;
use crate::app::ui::preferences::Arrangement;
use crate::app::ui::widgets::{self, quiet_button};
use crate::viz::Show;

/// The buttons that the menus have too, and the width that each needs.
const EXTRAS: [(Command, &str, f32); 3] = [
    (Command::FrameAll, "Frame all", 620.0),
    (Command::MortonCurve, "Curve", 700.0),
    (Command::Orthographic, "Ortho", 770.0),
];
/// Below this width the controls go without their names.
const NAMED: f32 = 530.0;

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let (state, width) = (pane.state, ui.available_width());
    let (filter, look) = (state.filter(state.focus), state.preferences.look);
    let term = |ui: &mut Ui, name, help| {
        if width >= NAMED {
            widgets::term(ui, name, help);
        }
    };
    ui.horizontal(|ui| {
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
                RangeSlider::new(&mut least, &mut most, 0..=deepest)
                    .smart_aim(false)
                    .show_value(false),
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
        ui.add_space(6.0);
        for (command, label, _) in EXTRAS.into_iter().filter(|(.., needs)| width >= *needs) {
            pane.button(ui, command, quiet_button(label));
        }
    });
}
