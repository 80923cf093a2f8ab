//! The shortcut sheet.

use egui::{RichText, ScrollArea, Sides, Ui};

use crate::app::command::MENUS;
use crate::app::theme::Palette;
use crate::app::viewport::GESTURES;
use crate::app::widgets;

/// Which of the sheet's columns each menu goes in. The mouse comes last, in the first.
const COLUMNS: [usize; MENUS.len()] = [0, 1, 1, 2, 0, 2, 2];

pub fn show(ui: &mut Ui) {
    ui.set_width(740.0);
    Sides::new().show(
        ui,
        |ui| ui.heading(concat!("tlascope ", env!("CARGO_PKG_VERSION"))),
        |ui| ui.button("Close").clicked().then(|| ui.close()),
    );
    ScrollArea::vertical().min_scrolled_height(ui.content_rect().height() - 120.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(32.0, 0.0);
        ui.columns(3, |columns| {
            for ((name, groups), column) in MENUS.iter().zip(COLUMNS) {
                let ui = &mut columns[column];
                let commands = groups
                    .iter()
                    .copied()
                    .flatten()
                    .filter(|command| command.spec().shortcut.is_some());
                let rows: Vec<_> = commands
                    .map(|command| (command.spec().name, command.shortcut_text(ui)))
                    .collect();
                section(ui, name, rows);
            }
            section(
                &mut columns[0],
                "Viewport",
                GESTURES.map(|(name, gesture)| (name, gesture.into())).into(),
            );
        });
    });
}

fn section(ui: &mut Ui, title: &str, rows: Vec<(&str, String)>) {
    ui.add_space(12.0);
    widgets::heading(ui, title, "Keys without Ctrl work while no field has the focus.", |_| {});
    for (name, keys) in rows {
        let keys = RichText::new(keys).color(Palette::of(ui).strong);
        Sides::new().spacing(4.0).show(
            ui,
            |ui| ui.weak(name.trim_end_matches('…')),
            |ui| ui.label(keys),
        );
    }
}
