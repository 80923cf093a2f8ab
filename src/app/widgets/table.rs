//! A table of any length that lays out only the rows in view.
//!
//! It scrolls by row in `f64`. A scroll area counts `f32` points, which can no longer address every
//! row once there are a million.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Color32, Rect, Response, Role, Sense, Shape, Stroke, TextFormat, Ui, WidgetInfo, pos2,
    vec2,
};

use crate::app::format;
use crate::app::theme::{self, Palette};

const ROW_HEIGHT: f32 = 19.0;
const SCROLLBAR_WIDTH: f32 = 8.0;
const PADDING: f32 = 5.0;

#[derive(Clone, Copy)]
pub struct TableColumn<'a> {
    title: &'a str,
    /// Columns with `None` share the remaining width.
    width: Option<f32>,
    align: Align,
}

impl<'a> TableColumn<'a> {
    pub const fn text(title: &'a str, width: f32) -> Self {
        Self { title, width: Some(width), align: Align::Min }
    }

    pub const fn number(title: &'a str, width: f32) -> Self {
        Self { title, width: Some(width), align: Align::Max }
    }

    pub const fn rest(title: &'a str) -> Self {
        Self { title, width: None, align: Align::Min }
    }
}

#[derive(Default)]
pub struct TableCell {
    text: String,
    colour: Option<Color32>,
    /// Follows the text, dimmed.
    aside: String,
    indent: f32,
    /// Whether the row is open, if it can be opened.
    fold: Option<bool>,
}

impl TableCell {
    /// The room for an outline's arrow.
    pub const FOLD_WIDTH: f32 = 14.0;

    pub fn new(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub fn coloured(self, colour: Color32) -> Self {
        Self { colour: Some(colour), ..self }
    }

    pub fn or_none(value: Option<impl ToString>) -> Self {
        value.map_or_else(|| Self { aside: format::NONE.into(), ..Self::default() }, Self::new)
    }

    pub fn then(self, aside: String) -> Self {
        Self { aside: format!("   {aside}"), ..self }
    }

    pub fn in_outline(self, indent: f32, fold: Option<bool>) -> Self {
        Self { indent: indent + Self::FOLD_WIDTH, fold, ..self }
    }
}

/// Fills the space that is left in its `Ui`.
pub struct TableView<'a> {
    pub id: &'a str,
    /// The header is left out if every title is empty.
    pub columns: &'a [TableColumn<'a>],
    pub rows: usize,
    /// This row is highlighted, and scrolled into view whenever it changes.
    pub selected: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Scroll {
    top: f64,
    selected: Option<usize>,
    rows: usize,
}

impl TableView<'_> {
    /// The height of that many rows.
    pub fn height_of(rows: usize) -> f32 {
        rows as f32 * ROW_HEIGHT
    }

    /// Returns the row under the pointer, for its clicks.
    pub fn show<Cells: AsRef<[TableCell]>>(
        &self,
        ui: &mut Ui,
        mut cells: impl FnMut(usize) -> Cells,
    ) -> Option<(usize, Response)> {
        let palette = Palette::of(ui);
        let (mut body, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let row_size = vec2(body.width() - SCROLLBAR_WIDTH, ROW_HEIGHT);
        if self.columns.iter().any(|column| !column.title.is_empty()) {
            let titles: Vec<_> = self
                .columns
                .iter()
                .map(|column| TableCell::new(column.title).coloured(palette.weak))
                .collect();
            self.paint_row(ui, body, Rect::from_min_size(body.min, row_size), &titles);
            body.min.y += ROW_HEIGHT;
            ui.painter().hline(body.x_range(), body.top() - 0.5, (1.0, palette.rule));
        }

        let top = self.scroll(ui, body);
        let mut active = None;
        let in_view = (body.height() / ROW_HEIGHT) as usize + 2;
        for row in (top as usize..self.rows).take(in_view) {
            let down = ((row as f64 - top) as f32 * ROW_HEIGHT).round();
            let rect = Rect::from_min_size(body.min + vec2(0.0, down), row_size);
            let id = ui.make_persistent_id((self.id, row - top as usize));
            let mut response = ui.interact(rect.intersect(body), id, Sense::CLICK);
            let (cells, selected) = (cells(row), self.selected == Some(row));
            if selected || response.hovered() {
                let fill = if selected { palette.selected } else { palette.raised };
                ui.painter_at(body).rect_filled(rect, 3.0, fill);
            }
            let words = || {
                cells
                    .as_ref()
                    .iter()
                    .map(|cell| format!("{}{}", cell.text, cell.aside))
                    .collect::<Vec<_>>()
                    .join("  ")
            };
            response.widget_info(|| WidgetInfo::selected(Role::Row, true, selected, words()));
            if self.paint_row(ui, body, rect, cells.as_ref()) {
                response = response.on_hover_text(words());
            }
            if response.hovered() || response.clicked() {
                active = Some((row, response));
            }
        }
        active
    }

    /// Returns whether any text had to be cut short.
    fn paint_row(&self, ui: &Ui, clip: Rect, row: Rect, cells: &[TableCell]) -> bool {
        let fixed: f32 = self.columns.iter().filter_map(|column| column.width).sum();
        let sharing = self.columns.iter().filter(|column| column.width.is_none()).count();
        let share = ((row.width() - fixed) / sharing as f32).max(0.0);
        let (painter, mut left, mut elided) = (ui.painter_at(clip), row.left(), false);
        for (column, cell) in self.columns.iter().zip(cells) {
            let width = column.width.unwrap_or(share);
            let room = width - 2.0 * PADDING - cell.indent;
            let colour = cell.colour.unwrap_or(Palette::of(ui).text);
            let mut job = LayoutJob::simple_singleline(cell.text.clone(), theme::BODY, colour);
            job.append(&cell.aside, 0.0, TextFormat::simple(theme::BODY, Palette::of(ui).weak));
            job.wrap = TextWrapping::truncate_at_width(room);
            let galley = painter.layout_job(job);
            let slack = (room - galley.size().x) * column.align.to_factor();
            let y = row.center().y - galley.size().y / 2.0;
            elided |= galley.elided;
            painter.galley(pos2(left + PADDING + cell.indent + slack, y), galley, colour);
            if let Some(open) = cell.fold {
                let centre = pos2(left + PADDING + cell.indent - 9.0, row.center().y);
                let corners = [vec2(-2.0, -4.0), vec2(3.0, 0.0), vec2(-2.0, 4.0)];
                let corners =
                    corners.map(|corner| centre + if open { -corner.rot90() } else { corner });
                painter.add(Shape::convex_polygon(
                    corners.into(),
                    Palette::of(ui).weak,
                    Stroke::NONE,
                ));
            }
            left += width;
        }
        elided
    }

    /// Follows the wheel, the scrollbar and the selection. Returns the row at the top.
    fn scroll(&self, ui: &Ui, body: Rect) -> f64 {
        let id = ui.make_persistent_id(self.id);
        let Scroll { mut top, selected, rows } =
            ui.data(|data| data.get_temp(id)).unwrap_or_default();
        if rows != self.rows && selected.is_some() && self.selected.is_none() {
            // The list that the selection was scrolled to has gone.
            top = 0.0;
        }
        let in_view = f64::from(body.height() / ROW_HEIGHT);
        let last_top = (self.rows as f64 - in_view).max(0.0);
        if let Some(row) = self.selected.filter(|_| self.selected != selected)
            && !(top..=top + in_view - 1.0).contains(&(row as f64))
        {
            top = (row as f64 - in_view / 2.0).ceil();
        }
        if last_top > 0.0 && ui.rect_contains_pointer(body) {
            // Taken, so that a pane around the table does not scroll too.
            let wheel = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y));
            top -= f64::from(wheel / ROW_HEIGHT);
        }
        if last_top > 0.0 {
            let track = body.with_min_x(body.right() - SCROLLBAR_WIDTH);
            let length = (track.height() * (in_view / self.rows as f64) as f32).max(20.0);
            let travel = (track.height() - length).max(1.0);
            let bar = ui.interact(track, id.with("scrollbar"), Sense::DRAG);
            if let Some(pointer) = bar.interact_pointer_pos() {
                top = f64::from((pointer.y - track.top() - length / 2.0) / travel) * last_top;
            }
            let down = travel * (top / last_top).clamp(0.0, 1.0) as f32;
            let thumb = Rect::from_min_size(track.min + vec2(3.0, down), vec2(5.0, length));
            let palette = Palette::of(ui);
            let fill = if bar.hovered() || bar.dragged() { palette.weak } else { palette.hovered };
            ui.painter().rect_filled(thumb, 2.5, fill);
        }
        top = top.clamp(0.0, last_top);
        ui.data_mut(|data| {
            data.insert_temp(id, Scroll { top, selected: self.selected, rows: self.rows })
        });
        top
    }
}
