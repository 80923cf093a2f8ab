//! The A/B gate and the stack need, beside the ray inspector.

use egui::{Button, DragValue, Frame, Margin, Panel, RichText, ScrollArea, Sense, Ui, vec2};

use super::walk;
use crate::app::command::{Action, Command};
use crate::app::model::{GateResult, Inspected};
use crate::app::pane::Pane;
use crate::app::preferences::Tab;
use crate::app::side::{Side, SideNode};
use crate::app::theme::Palette;
use crate::app::{format, widgets};
use crate::oracle::{Budgets, Kind};

const LARGEST_STACK: u32 = 1024;

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let frame = Frame::NONE.inner_margin(Margin { right: 12, ..Margin::ZERO });
    let checks = Panel::left("ray checks").frame(frame).resizable(false);
    checks.exact_size((ui.available_width() * 0.3).clamp(290.0, 400.0)).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            stack(ui, pane);
            ui.separator();
            gate(ui, pane);
        });
    });
    let frame = Frame::NONE.inner_margin(Margin { left: 12, ..Margin::ZERO });
    frame.show(ui, |ui| walk::show(ui, pane));
}

fn stack(ui: &mut Ui, pane: &mut Pane<'_>) {
    let size = pane.state.model.request.criteria.stack.unwrap_or(Budgets::USUAL_STACK);
    let help = "The most entries that any ray can need, against the stack that your traversal has. \
        Once you set a size, a tree that needs more has an error.";
    widgets::heading(ui, "Stack need", help, |ui| {
        let mut chosen = size;
        let field = DragValue::new(&mut chosen).speed(0.1).update_while_editing(false);
        let field = field.range(0..=LARGEST_STACK).clamp_existing_to_range(false);
        if ui.add(field).accessible_name("Stack size").changed() {
            pane.act(Action::StackSize(chosen));
        }
        ui.weak("Your stack");
    });
    ui.spacing_mut().interact_size.y = 16.0;
    for (side, tree) in pane.state.trees() {
        ui.horizontal(|ui| need(ui, pane, side, tree, size));
    }
    ui.reset_style();
}

/// A bar of the need, with a tick at the stack's size.
fn need(ui: &mut Ui, pane: &mut Pane<'_>, side: Side, tree: &Inspected, size: u32) {
    let (palette, need) = (Palette::of(ui), tree.metrics.stack_need());
    widgets::badge(ui, side);
    if tree.findings.counts().contains_key(&Kind::Cycle) {
        ui.colored_label(palette.error, "has a cycle, so no stack is enough");
        return;
    }
    let room = vec2((ui.available_width() - 150.0).max(20.0), 6.0);
    let (track, _) = ui.allocate_exact_size(room, Sense::hover());
    let needs = pane.state.trees().map(|(_, tree)| tree.metrics.stack_need());
    let longest = needs.fold(size.max(1), u32::max) as f32;
    let at = |entries: u32| track.left() + track.width() * entries as f32 / longest;
    let painter = ui.painter();
    painter.rect_filled(track, 2.0, palette.raised);
    painter.rect_filled(track.with_max_x(at(need)), 2.0, palette.error);
    painter.rect_filled(track.with_max_x(at(need.min(size))), 2.0, palette.side(side));
    painter.vline(at(size), track.y_range().expand(3.0), (1.5, palette.strong));

    let (verdict, colour) = match need.saturating_sub(size) {
        0 => ("fits".into(), palette.text),
        over => (format!("{} too many", format::count(over)), palette.error),
    };
    let text = RichText::new(format!("needs {}: {verdict}", format::count(need))).color(colour);
    let link = ui.link(text).on_hover_text("Fly to the deepest leaf");
    if let Some(node) = tree.metrics.deepest.filter(|_| link.clicked()) {
        pane.act(Action::Reveal(SideNode { side, node }));
    }
}

fn gate(ui: &mut Ui, pane: &mut Pane<'_>) {
    let checks = &pane.state.model.ray_checks;
    widgets::heading(ui, "A/B gate", Command::Gate.spec().help, |ui| {
        pane.button(ui, Command::Gate, Button::new(if checks.gate_is_on { "On" } else { "Run" }));
        let mut rays = checks.gate_rays;
        let field = widgets::count_field(&mut rays).range(1..=u32::MAX);
        if ui.add(field).accessible_name("Gate rays").changed() {
            pane.act(Action::GateRays(rays));
        }
        ui.weak("Rays");
    });
    match checks.gate() {
        Ok(result) => verdict(ui, pane, result),
        Err(why) => _ = ui.weak(why),
    }
}

fn verdict(ui: &mut Ui, pane: &mut Pane<'_>, GateResult { run, findings }: &GateResult) {
    let (palette, report) = (Palette::of(ui), &run.report);
    let rays = format::counted(report.rays as usize, "ray", "rays");
    if findings.is_empty() && !run.not_checked().is_empty() {
        ui.colored_label(palette.warning, format!("○ No wrong answer in {rays}, with gaps"));
    } else if findings.is_empty() {
        ui.colored_label(palette.good, format!("✓ A and B agree on {rays}"));
    } else {
        let wrong = format::counted(findings.len(), "wrong answer", "wrong answers");
        let link = ui.link(RichText::new(format!("✗ {wrong} in {rays}")).color(palette.error));
        if link.on_hover_text("Each is a finding. Click one there to see its ray.").clicked() {
            pane.act(Action::OpenTab(Tab::Findings));
        }
    }
    let detail = format!(
        "{} against brute force, {} traced again in f64",
        format::count(report.brute_forced),
        format::count(report.retraced)
    );
    ui.label(RichText::new(detail).small().weak()).on_hover_text(run.to_string());
    if let Some(copies) = report.copies() {
        let help = "The GPU reads only binary trees with one instance a leaf. Exact answers and \
            costs come from the original.";
        ui.label(RichText::new(format!("Traced in {copies}")).small().weak()).on_hover_text(help);
    }
}
