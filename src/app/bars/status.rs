//! The bottom line: the adapter, and the work in hand.

use egui::{Align, Label, Layout, ProgressBar, RichText, Ui};

use crate::app::command::Command;
use crate::app::pane::Pane;
use crate::app::widgets::quiet_button;

/// The status is read again this often while there is work. A spinner would draw every frame.
const REFRESH_SECONDS: f32 = 0.25;

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let model = &pane.state.model;
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(status) = model.status() {
                pane.button(ui, Command::Cancel, quiet_button("Cancel"));
                if status.total > 0 {
                    let bar = ProgressBar::new(status.done as f32 / status.total as f32);
                    ui.add(
                        bar.desired_width(120.0)
                            .desired_height(6.0)
                            .fill(ui.visuals().hyperlink_color),
                    );
                }
                ui.label(status.label);
                ui.request_repaint_after_secs(REFRESH_SECONDS);
            } else {
                ui.weak(
                    "Drag to orbit  ·  scroll to zoom  ·  click to select  ·  F1 for all shortcuts",
                );
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let adapter = match model.why_no_gpu() {
                    Some(why) => RichText::new(format!("CPU builders only: {why}"))
                        .color(ui.visuals().warn_fg_color),
                    None => RichText::new(model.adapter().unwrap_or_default()).weak(),
                };
                ui.add(Label::new(adapter).truncate());
            });
        });
    });
}
