//! The ray inspector: one ray's walk, step by step.

use egui::{Button, Label, RichText, Ui};

use crate::app::command::{Action, Command};
use crate::app::format;
use crate::app::pane::Pane;
use crate::app::probe::{Probe, Walk};
use crate::app::side::{Side, SideNode};
use crate::app::theme::Palette;
use crate::app::widgets::{self, TableCell, TableColumn, TableView, quiet_button};
use crate::oracle::traversal::BoxId;
use crate::tlas::RayStatus;

/// What goes at the right of the tab bar, from the right.
pub fn controls(ui: &mut Ui, pane: &mut Pane<'_>) {
    for (command, label) in [(Command::NextStep, "Next"), (Command::PreviousStep, "Previous")] {
        pane.button(ui, command, Button::new(label));
    }
    for (command, label) in [(Command::StepAside, "From the side"), (Command::AnyHit, "Any hit")] {
        if ui.available_width() > 100.0 {
            pane.button(ui, command, quiet_button(label));
        }
    }
}

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let side = pane.state.focus;
    let Some((probe, walk)) = pane.state.probe.as_ref().and_then(|it| Some((it, it.walk(side)?)))
    else {
        return widgets::hint(
            ui,
            "Click a pixel in the viewport, or a finding that has a ray, to step through that ray's walk.",
        );
    };
    ui.horizontal(|ui| {
        widgets::badge(ui, side);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let json = serde_json::to_string(&probe.ray).unwrap_or_default();
            if ui.add(quiet_button("Copy the ray")).on_hover_text(&json).clicked() {
                ui.copy_text(json);
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(outcome(walk, Palette::of(ui))).truncate());
            });
        });
    });
    steps(ui, pane, probe, walk, side);
}

fn outcome(Walk { tree, inspection }: &Walk, palette: &Palette) -> RichText {
    let result = &inspection.result;
    let end = match result.status {
        RayStatus::Hit => format!("hits {}", tree.instance_name(result.payload)),
        status => status.to_string(),
    };
    let instances = inspection.instances_tested;
    let mut nodes = format::counted(result.visited as usize - instances, "node", "nodes");
    if instances > 0 {
        nodes += &format!(" and {}", format::counted(instances, "instance", "instances"));
    }
    let text = format!("The ray {end}  ·  {nodes} tested  ·  stack depth {}", result.stack_depth);
    RichText::new(text).color(if result.status.is_finished() {
        palette.strong
    } else {
        palette.error
    })
}

fn steps(ui: &mut Ui, pane: &mut Pane<'_>, probe: &Probe, walk: &Walk, side: Side) {
    let (palette, steps) = (Palette::of(ui), &walk.inspection.steps);
    let table = TableView {
        id: "walk",
        columns: &[
            TableColumn::number("Step", 46.0),
            TableColumn::text("Node", 190.0),
            TableColumn::text("Verdict", 230.0),
            TableColumn::rest("Stack, top first"),
        ],
        rows: steps.len(),
        selected: probe.current(side).map(|(number, _)| number),
    };
    let active = table.show(ui, |row| {
        let step = &steps[row];
        let (BoxId { node, instance }, name) = (step.subject, |node| walk.tree.survey.name(node));
        let stack: Vec<_> = step.stack.iter().rev().map(|&node| name(node).to_string()).collect();
        let subject = match instance {
            Some(payload) => {
                TableCell::new(format!("in {}", name(node))).then(walk.tree.instance_name(payload))
            }
            None => TableCell::new(name(node)).then(walk.tree.contents(node)),
        };
        [
            TableCell::new(row + 1).coloured(palette.weak),
            subject,
            TableCell::new(step.decision).coloured(palette.verdict(step.decision)),
            TableCell::or_none((!stack.is_empty()).then(|| stack.join("  "))),
        ]
    });
    let Some((row, response)) = active else { return };
    if response.clicked() {
        pane.act(Action::GoToStep(row));
    }
    if response.double_clicked() {
        pane.act(Action::Reveal(SideNode { side, node: steps[row].subject.node }));
    }
}
