//! A picture's caption: whose tree it shows, what it leaves out, or why it is empty.

use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder};

use super::screen::MARGIN;
use super::{marks, ray_marks};
use crate::app::command::Command;
use crate::app::pane::Pane;
use crate::app::side::Side;
use crate::app::state::State;
use crate::app::theme::Palette;
use crate::app::{format, widgets};
use crate::viz::DrawList;

/// `notes` go under the names of the sides. A traced picture has no `draw_lists`.
pub fn show(
    ui: &mut Ui,
    pane: &mut Pane<'_>,
    rect: Rect,
    sides: &[Side],
    draw_lists: &[DrawList],
    notes: impl FnOnce(&mut Ui),
) {
    let state = pane.state;
    let corner = UiBuilder::new().id_salt(sides[0]).max_rect(rect.shrink(MARGIN));
    let mut corner = ui.new_child(corner.layout(Layout::top_down(Align::Min)));
    corner.set_clip_rect(rect);
    marks::backing(Palette::of(ui)).show(&mut corner, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.spacing_mut().interact_size.y = 16.0;
        for side in Side::BOTH.into_iter().filter(|side| sides.contains(side)) {
            ui.horizontal(|ui| {
                widgets::badge(ui, side);
                ui.label(state.model.side_title(side));
            });
        }
        if let Some(node) = state.filter(sides[0]).isolated
            && let Some(tree) = state.tree(sides[0])
            && state.preferences.look.mode.ray_mode().is_none()
            && ui
                .link(format!("Subtree of {} only", tree.survey.name(node)))
                .on_hover_text("Show the whole tree")
                .clicked()
        {
            pane.act(Command::Isolate);
        }
        notes(ui);
        if !draw_lists.is_empty() {
            unknown_instances(ui, state, sides[0]);
        }
        left_out(ui, draw_lists);
        ray_marks::key(ui, state, state.foremost(sides));
    });

    let absence = match state.tree(sides[0]) {
        None => state.model.absence(sides[0]),
        Some(tree) if tree.build_failed() => "The build gave no tree. The Findings tab says why.",
        Some(tree) if tree.instances().is_empty() && tree.survey.bvh().root().is_none() => {
            "No instances: the tree is its root word alone."
        }
        Some(tree) if !tree.drawable().extent().is_valid() => "There is no valid box to draw.",
        Some(_) if matches!(draw_lists, [draw_list, ..] if draw_list.boxes() == 0 && !draw_list.is_ray_cast()) => {
            "Nothing is in view at these depths. Home frames the whole tree."
        }
        Some(_) => return,
    };
    let middle =
        UiBuilder::new().id_salt(("absence", sides[0])).max_rect(rect.shrink(3.0 * MARGIN));
    ui.new_child(middle).centered_and_justified(|ui| ui.add(Label::new(absence).wrap()));
}

pub fn note(ui: &mut Ui, text: String, help: &str) {
    ui.label(RichText::new(text).small().weak()).on_hover_text(help);
}

/// Notes which frame of a moving scene a picture shows.
pub fn frame(ui: &mut Ui, number: Option<u32>) {
    if let Some(number) = number {
        let help = "A's traced pictures show every frame. All else follows at the judge's pace.";
        note(ui, format!("frame {}", format::count(number)), help);
    }
}

fn unknown_instances(ui: &mut Ui, state: &State, side: Side) {
    let lacks_boxes = |side| state.tree(side).is_some_and(|tree| tree.lacks_instance_boxes());
    let is_built = state.tree(side).is_some_and(|tree| tree.case.builder().is_some());
    let text = if lacks_boxes(side) {
        "File › Import a tree takes the instances".into()
    } else if is_built && lacks_boxes(side.other()) {
        format!("built over {}'s leaf boxes", side.other())
    } else {
        return;
    };
    let help = "A dump has only the box of each leaf, which stands in for all its instances. \
        Name the instances with --against, or in File › Import a tree.";
    note(ui, text, help);
}

fn left_out(ui: &mut Ui, draw_lists: &[DrawList]) {
    let (merged, culled) = draw_lists
        .iter()
        .fold((0, 0), |sum, draw_list| (sum.0 + draw_list.merged, sum.1 + draw_list.culled));
    if merged > 0 {
        let pixels =
            draw_lists.iter().map(|draw_list| draw_list.merged_pixels.ceil()).fold(0.0, f32::max);
        let help = "The subtrees, or parts of a leaf, that are smallest on screen are drawn as one box each. Zoom in to open them.";
        let what = if draw_lists.iter().any(|draw_list| draw_list.merged_groups > 0) {
            format::counted(merged, "group of instances", "groups of instances")
        } else {
            format::counted(merged, "subtree", "subtrees")
        };
        note(ui, format!("{what} under {pixels} px merged"), help);
    }
    if draw_lists.iter().any(DrawList::rays_stop_early) {
        let help = "So many boxes overlap that a ray cannot try them all. It shows the nearest leaf that it has met, or else a subtree as one box. Isolate a subtree to see more of it.";
        note(ui, "heavy overlap: some boxes merged or left out".into(), help);
    } else if draw_lists.iter().any(DrawList::is_ray_cast) {
        let help = "Rays find the leaves, so all of them show. A subtree that is about a pixel across is drawn as one box.";
        note(ui, "detail below a pixel merged".into(), help);
    }
    if culled > 0 {
        let help =
            "Large boxes are drawn front to back, until they have covered the picture many times.";
        note(ui, format!("{} left out at the back", format::counted(culled, "box", "boxes")), help);
    }
}
