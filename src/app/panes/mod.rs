//! The panes around the viewport, and where each stands.

mod cost;
mod diagram;
mod findings;
mod inspector;
mod motion;
mod outline;
mod passes;
mod rays;
mod scaling;
mod split;
mod summary;
mod sweep;
mod timings;
mod topology;
mod walk;

use egui::{Frame, Margin, Panel, RichText, ScrollArea, Ui};

pub use self::findings::rows as finding_rows;
pub use self::outline::GO_TO_FIELD;
use super::command::Action;
use super::pane::Pane;
use super::preferences::Tab;
use super::theme::{self, Palette};
use super::{format, widgets};

/// In a narrower bar the tabs close up, to leave room for the controls.
const ROOMY_TAB_BAR: f32 = 780.0;

/// Takes the left, the right and the bottom of `ui`, and leaves the middle.
pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let frame = Frame::NONE;
    let padded = frame.inner_margin(Margin::symmetric(10, 6));
    let size = ui.available_size();
    let width = |share: f32| (size.x * share).clamp(286.0, 380.0);
    let widths = 250.0..=(size.x * 0.35).max(250.0);
    let heights = 120.0..=(size.y * 0.75).max(120.0);

    Panel::left("tree").frame(frame).default_size(width(0.17)).size_range(widths.clone()).show(
        ui,
        |ui| {
            let inspector = Panel::bottom("inspector").frame(padded).resizable(true);
            inspector.default_size((size.y * 0.6).min(440.0)).size_range(heights.clone()).show(
                ui,
                |ui| {
                    ScrollArea::vertical()
                        .auto_shrink(false)
                        .show(ui, |ui| inspector::show(ui, pane));
                },
            );
            padded.show(ui, |ui| outline::show(ui, pane));
        },
    );
    let tabs = Panel::bottom("tabs").frame(padded).resizable(true);
    tabs.default_size((size.y * 0.3).min(270.0))
        .size_range(heights)
        .show(ui, |ui| show_tabs(ui, pane));
    Panel::right("metrics").frame(padded).default_size(width(0.18)).size_range(widths).show(
        ui,
        |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                summary::show(ui, pane);
                ui.separator();
                timings::show(ui, pane.state);
            });
        },
    );
}

fn show_tabs(ui: &mut Ui, pane: &mut Pane<'_>) {
    ui.take_available_space();
    let current = pane.state.preferences.tab;
    ui.horizontal(|ui| {
        ui.scope(|ui| {
            if ui.available_width() < ROOMY_TAB_BAR {
                ui.spacing_mut().item_spacing.x = 0.0;
            }
            for &tab in <Tab as clap::ValueEnum>::value_variants() {
                tab_button(ui, pane, tab);
            }
        });
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| match current {
            Tab::Topology => topology::controls(ui, pane),
            Tab::Findings => findings::controls(ui, pane),
            Tab::Passes => passes::controls(ui, pane),
            Tab::Sweep => sweep::controls(ui, pane),
            Tab::Rays => walk::controls(ui, pane),
            Tab::Cost | Tab::Scaling | Tab::Motion => {}
        });
    });
    ui.add_space(2.0);
    match current {
        Tab::Topology => topology::show(ui, pane),
        Tab::Findings => findings::show(ui, pane),
        Tab::Passes => passes::show(ui, pane),
        Tab::Sweep => sweep::show(ui, pane),
        Tab::Rays => rays::show(ui, pane),
        Tab::Motion => motion::show(ui, pane),
        Tab::Cost => cost::show(ui, pane),
        Tab::Scaling => scaling::show(ui, pane.state),
    }
}

fn tab_button(ui: &mut Ui, pane: &mut Pane<'_>, tab: Tab) {
    let (palette, is_open) = (Palette::of(ui), tab == pane.state.preferences.tab);
    let (name, help) = format::described(&tab);
    let (errors, notes) = (pane.state.errors(), findings::rows(pane.state).len());
    let colour = if is_open { palette.strong } else { palette.weak };
    let (label, colour) = match tab {
        Tab::Findings if errors > 0 => {
            (format!("{name}  {}", format::count(errors)), palette.error)
        }
        Tab::Findings if notes > 0 => (format!("{name}  {notes}"), colour),
        _ => (name.clone(), colour),
    };
    let label = RichText::new(label).font(theme::bold(12.5)).color(colour);
    let response = ui.add(widgets::quiet_button(label)).accessible_name(format!("{name} tab"));
    if is_open {
        let under = response.rect.shrink2(egui::vec2(6.0, -1.0));
        ui.painter().hline(under.x_range(), under.bottom(), (2.0, ui.visuals().hyperlink_color));
    }
    if response.on_hover_text(help).clicked() {
        pane.act(Action::OpenTab(tab));
    }
}
