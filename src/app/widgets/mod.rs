//! The small parts that several panes share.

mod bars;
mod table;

use egui::{Align, Button, Color32, CornerRadius, Layout, Response, RichText, Sense, Ui, vec2};

pub use bars::{depth_bars, size_bars};
pub use table::{TableCell, TableColumn, TableView};

use super::format;
use super::side::Side;
use super::theme::{self, Palette};
use crate::scene::parse_count;

/// A pane's title with the tooltip that explains it, and controls from the right.
pub fn heading(ui: &mut Ui, title: &str, explanation: &str, controls: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let title = RichText::new(title).font(theme::bold(12.5)).color(Palette::of(ui).strong);
        ui.label(title).on_hover_text(explanation);
        ui.with_layout(Layout::right_to_left(Align::Center), controls);
    });
}

/// What an empty pane says in place of its content.
pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add_space((ui.available_height() * 0.3).clamp(4.0, 28.0));
    ui.vertical_centered(|ui| ui.weak(text.into()));
    ui.add_space(4.0);
}

/// The name of a quantity, with the tooltip that explains it.
pub fn term(ui: &mut Ui, name: &str, explanation: &str) {
    ui.weak(name).on_hover_text(explanation);
}

/// A side's letter on its colour.
pub fn badge(ui: &mut Ui, side: Side) -> Response {
    let palette = Palette::of(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
    ui.painter().rect_filled(rect, 4.0, palette.side(side));
    let centre = egui::Align2::CENTER_CENTER;
    ui.painter().text(rect.center(), centre, side, theme::bold(11.0), palette.canvas);
    response
}

/// A sample of a colour, for a legend.
pub fn swatch(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(8.0, 8.0), Sense::hover());
    ui.painter().rect_filled(rect, 2.0, colour);
}

/// Buttons joined into one control. `add` adds each item's button, with the given corners.
pub fn joined<T, const N: usize>(
    ui: &mut Ui,
    items: [T; N],
    mut add: impl FnMut(&mut Ui, T, CornerRadius),
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for (place, item) in items.into_iter().enumerate() {
            let [left, right] = [0, N - 1].map(|end| if place == end { 4 } else { 0 });
            add(ui, item, CornerRadius { nw: left, sw: left, ne: right, se: right });
        }
    });
}

/// A button that looks like text until the pointer is on it.
pub fn quiet_button(text: impl Into<RichText>) -> Button<'static> {
    Button::new(text.into()).frame_when_inactive(false)
}

/// The width of the widest of some lines of text.
pub fn widest(ui: &Ui, lines: impl Iterator<Item = String>, font: &egui::FontId) -> f32 {
    let width =
        |line| ui.painter().layout_no_wrap(line, font.clone(), Color32::PLACEHOLDER).size().x;
    lines.map(width).fold(0.0, f32::max)
}

/// A one-line text field that fills the available width.
pub fn line_field(ui: &mut Ui, name: &str, text: &mut String, hint: &str) -> Response {
    let field = egui::TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY);
    ui.add(field).accessible_name(name)
}

/// Whether Enter has just ended the editing of a field.
pub fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A field for a count, which takes `100k` and `1M` too.
pub fn count_field(count: &mut u32) -> egui::DragValue<'_> {
    let speed = (f64::from(*count) * 0.01).max(0.1);
    egui::DragValue::new(count)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(|count, _| format::count(count as u32))
        .custom_parser(|text| parse_count(&text.replace([',', ' '], "")).ok().map(f64::from))
}

/// A plot that always shows all of its data.
pub fn fixed_plot(plot: egui_plot::Plot<'_>) -> egui_plot::Plot<'_> {
    plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false)
}

/// A drop-down as wide as its text, with a chevron.
pub fn drop_down<'a>(
    id: impl egui::AsIdSalt,
    text: impl egui::IntoAtoms<'a>,
) -> egui::ComboBox<'a> {
    egui::ComboBox::from_id_salt(id).selected_text(text).width(0.0).icon(|ui, rect, _, _| {
        let points =
            [vec2(-3.5, -1.5), vec2(0.0, 2.0), vec2(3.5, -1.5)].map(|point| rect.center() + point);
        ui.painter().line(points.into(), (1.3, Palette::of(ui).weak));
    })
}

/// A drop-down list of named choices, each with its tooltip. Returns the one that was clicked.
pub fn choice<T>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    options: impl IntoIterator<Item = (T, impl AsRef<str>, impl AsRef<str>)>,
) -> Option<T> {
    let mut chosen = None;
    let list = drop_down(name, current);
    let shown = list.show_ui(ui, |ui| {
        // A click brings a dialog to the top, and would put it over its own list.
        ui.ctx().move_to_top(ui.layer_id());
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (option, label, tooltip) in options {
            let entry = ui.selectable_label(label.as_ref() == current, label.as_ref());
            if entry.on_hover_text(tooltip.as_ref()).clicked() {
                chosen = Some(option);
            }
        }
    });
    shown.response.accessible_name(name);
    chosen
}

/// A [`choice`] among all the values that the command line knows.
pub fn value_choice<T: clap::ValueEnum>(ui: &mut Ui, name: &str, current: &T) -> Option<T> {
    let options = T::value_variants().iter().map(|value| {
        let (label, help) = format::described(value);
        (value.clone(), label, help)
    });
    choice(ui, name, &format::described(current).0, options)
}
