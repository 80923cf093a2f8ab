//! Build time against N for both sides, and where one overtakes the other.

use egui::Ui;
use egui_plot::{GridMark, Legend, Line, LineStyle, Plot, Points, VLine};

use crate::app::model::Scaling;
use crate::app::side::Side;
use crate::app::state::State;
use crate::app::theme::Palette;
use crate::app::{format, widgets};

pub fn show(ui: &mut Ui, state: &State) {
    let Some(scaling) = state.model.scaling().filter(|scaling| !scaling.is_empty()) else {
        return widgets::hint(ui, state.model.why_no_scaling());
    };
    let palette = Palette::of(ui);
    ui.label(verdict(scaling));
    let decades = |input: egui_plot::GridInput| {
        let powers = input.bounds.0.ceil() as i32..=input.bounds.1.floor() as i32;
        powers.map(|power| GridMark { value: power.into(), step_size: 4.0 }).collect()
    };
    let plot = widgets::fixed_plot(Plot::new("scaling"))
        .legend(Legend::default().position(egui_plot::Corner::LeftTop))
        .x_grid_spacer(decades)
        .y_grid_spacer(decades)
        .grid_color(palette.rule)
        .x_axis_formatter(|mark, _| {
            format!("N = {}", format::count(10f64.powf(mark.value).round()))
        })
        .y_axis_formatter(|mark, _| format::micros(10f64.powf(mark.value)))
        .y_axis_min_width(56.0)
        .label_formatter(|hover| {
            let egui_plot::HoverPosition::NearDataPoint { plot_name, position, .. } = hover else {
                return None;
            };
            let [count, micros] = [position.x, position.y].map(|power| 10f64.powf(power));
            Some(format!(
                "{plot_name}\nN = {}: {}",
                format::count(count.round()),
                format::micros(micros)
            ))
        });
    plot.show(ui, |plot| {
        for side in Side::BOTH {
            let name = format!("{side}  {}", state.model.side_name(side));
            let points: Vec<_> =
                scaling.points[side].iter().map(|point| point.map(f64::log10)).collect();
            plot.line(Line::new(&name, points.clone()).color(palette.side(side)).width(2.0));
            plot.points(Points::new(name, points).color(palette.side(side)).radius(3.0));
        }
        if let Some((_, Some(from))) = scaling.winner() {
            plot.vline(
                VLine::new("", from.log10()).color(palette.good).style(LineStyle::dashed_dense()),
            );
        }
    });
}

fn verdict(scaling: &Scaling) -> String {
    match scaling.winner() {
        Some((side, Some(from))) => {
            // It lies between two measurements, so two digits are all that it has.
            let unit = 10f64.powf((from.log10().floor() - 1.0).max(0.0));
            let from = format::count((from / unit).round() * unit);
            format!("{side} is faster from about N = {from} on.")
        }
        Some((side, None)) => format!("{side} is faster at every N that was measured."),
        None => "Only one side can be timed.".into(),
    }
}
