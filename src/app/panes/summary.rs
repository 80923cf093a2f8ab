//! The two trees in figures, and their histograms.

use egui::{Align, Button, Layout, RichText, Ui, vec2};

use crate::app::command::Action;
use crate::app::pane::Pane;
use crate::app::preferences::Histogram;
use crate::app::side::Side;
use crate::app::state::State;
use crate::app::theme::{self, Palette};
use crate::app::{format, widgets};
use crate::oracle::traversal::RayCost;
use crate::oracle::{Level, Metrics, SahCosts};

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let (state, palette, room) = (pane.state, Palette::of(ui), ui.clip_rect().height());
    let title = |text: &str, colour| RichText::new(text).font(theme::bold(12.5)).color(colour);
    let [a, b] = Side::BOTH.map(|side| title(&side.to_string(), palette.side(side)));
    let help = "Lower is better in every row.";
    row(ui, title("Comparison", palette.strong), help, [a, b, RichText::new("A vs B").weak()]);

    let of = |value: fn(&Metrics) -> Option<f64>| {
        Side::BOTH.map(|side| value(&state.tree(side)?.metrics))
    };
    let SahCosts { node, leaf } =
        state.trees().next().map(|(_, tree)| tree.metrics.costs).unwrap_or_default();
    let help = format!(
        "The surface area heuristic: the expected cost of a random ray through the root. \
        It is ({node} × internal areas + {leaf} × leaf areas × their instances) ÷ root area."
    );
    figure(ui, state, "SAH cost", &help, of(|metrics| metrics.sah), format::rounded);
    let of_rays = |value: fn(&RayCost) -> Option<f64>| {
        Side::BOTH.map(|side| value(state.model.ray_checks.cost(side)?))
    };
    let tenths = |value| format!("{value:.1}");
    let help = "Boxes tested by a ray, of nodes and of the instances in larger leaves, on average \
        over the same primary, shadow and random rays in both trees. \
        It shows whether a difference in SAH is real.";
    figure(ui, state, "Mean ray", help, of_rays(RayCost::mean_visited), tenths);
    let worst = of_rays(|cost| Some(cost.worst_visited.into()));
    figure(
        ui,
        state,
        "Worst ray",
        "The most boxes that one of those rays tests.",
        worst,
        format::count,
    );
    let help = "Links from the root to the deepest leaf. In a binary tree, a ray can need as many stack entries.";
    figure(
        ui,
        state,
        "Max depth",
        help,
        of(|metrics| Some(metrics.max_depth().into())),
        format::count,
    );
    let help = "Links from the root to a leaf, on average.";
    figure(ui, state, "Mean depth", help, of(Metrics::mean_leaf_depth), tenths);
    let times = Side::BOTH.map(|side| Some(state.model.timing(side)?.whole.median));
    let help = "The median: time on the device for a GPU builder, and on the CPU for the others.";
    figure(ui, state, "Build time", help, times, format::micros);

    ui.separator();
    histogram(ui, pane, (room - 448.0).clamp(64.0, 200.0));
}

fn histogram(ui: &mut Ui, pane: &mut Pane<'_>, height: f32) {
    let (state, shown) = (pane.state, pane.state.preferences.histogram);
    let title = |histogram| match histogram {
        Histogram::Depth => "Leaves by depth",
        Histogram::Size => "Leaves by size",
        Histogram::Arity => "Nodes by arity",
    };
    widgets::heading(ui, title(shown), &format::described(&shown).1, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for &histogram in <Histogram as clap::ValueEnum>::value_variants().iter().rev() {
            let (name, help) = format::described(&histogram);
            let button = Button::selectable(histogram == shown, RichText::new(name).small());
            let response = ui
                .add(button)
                .accessible_name(format!("Count {}", title(histogram).to_lowercase()));
            if response.on_hover_text(help).clicked() {
                pane.act(Action::Histogram(histogram));
            }
        }
    });
    if state.trees().all(|(_, tree)| tree.metrics.levels.is_empty()) {
        return widgets::hint(ui, "There are no leaves to count.");
    }
    match shown {
        Histogram::Depth => {
            let words = |level: &Level| {
                let leaves = format::counted(level.leaves as usize, "leaf", "leaves");
                format!("{leaves}, {} internal", format::count(level.internals))
            };
            widgets::depth_bars(ui, pane, "Leaves at depth", height, |it| it.leaves.into(), words);
        }
        Histogram::Size => {
            widgets::size_bars(ui, state, ["instance", "instances"], height, |it| &it.leaf_sizes);
        }
        Histogram::Arity => {
            widgets::size_bars(ui, state, ["child", "children"], height, |it| &it.child_counts);
        }
    }
}

fn figure(
    ui: &mut Ui,
    state: &State,
    name: &str,
    help: &str,
    values: [Option<f64>; 2],
    words: fn(f64) -> String,
) {
    let palette = Palette::of(ui);
    // A tree that has lost instances is cheap, and that is no merit. Nor is it one to beat a tree
    // that was built over copies of one's own leaf boxes.
    let comparable = state.model.sides_compare()
        && state.trees().all(|(_, tree)| !tree.is_broken() && !tree.lacks_instance_boxes());
    let change = match values {
        [Some(a), Some(b)] if comparable => {
            let colour = if a < b {
                palette.good
            } else if a > b {
                palette.warning
            } else {
                palette.weak
            };
            RichText::new(format::change(a, b)).color(colour)
        }
        _ => RichText::new(""),
    };
    // The figure of a tree that is being replaced is struck out.
    let [a, b] = Side::BOTH.map(|side| match (values[side].map(words), state.model.judged(side)) {
        (Some(figure), Some(_)) => RichText::new(figure),
        (Some(figure), None) => RichText::new(figure).weak().strikethrough(),
        (None, _) => RichText::new(format::NONE),
    });
    row(ui, RichText::new(name).weak(), help, [a, b, change]);
}

fn row(ui: &mut Ui, name: RichText, help: &str, cells: [RichText; 3]) {
    let cell = vec2((ui.available_width() - 76.0) / 3.0, 15.0);
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), cell.y),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (text, share) in cells.into_iter().zip([0.92, 0.92, 1.16]).rev() {
                let cell = cell * vec2(share, 1.0);
                ui.allocate_ui_with_layout(cell, Layout::right_to_left(Align::Center), |ui| {
                    ui.set_min_width(cell.x);
                    ui.add(egui::Label::new(text).truncate());
                });
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.label(name).on_hover_text(help)
            });
        },
    );
}
