//! Importing a tree that was built elsewhere: its files, its layout, and what that makes of them.

use egui::{Align, Button, Frame, Grid, Label, Layout, RichText, ScrollArea, TextEdit, Ui};

use crate::app::command::{Action, Purpose};
use crate::app::model::{ImportField, ImportPreview, TreeImport};
use crate::app::pane::Pane;
use crate::app::side::Side;
use crate::app::theme::Palette;
use crate::app::{format, widgets};
use crate::case::{LayoutChoice, PreviewNode, first_few};
use crate::formats::{NODES, PRESETS};

const WIDTH: f32 = 1080.0;
const EDITOR_HEIGHT: f32 = 380.0;
/// What the fields, the headings and the buttons take of the window's height.
const OTHER_HEIGHT: f32 = 380.0;
const WORDS_A_LINE: usize = 8;
const MOST_PAYLOADS: usize = 8;

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let model = &pane.state.model;
    let Some(current) = &model.request.import else { return };
    let (mut form, preview, room) = (current.clone(), model.import_preview(), ui.content_rect());
    ui.set_width(WIDTH.min(room.width() - 80.0));
    ui.heading("Import a tree");
    ui.weak("Write your nodes to a file as they lie in memory. The layout says how to read them.");
    ui.add_space(8.0);
    let grid = Grid::new("tree files").num_columns(2).spacing([14.0, 6.0]);
    grid.show(ui, |ui| files(ui, pane, &mut form, preview));
    ui.add_space(8.0);

    let height = EDITOR_HEIGHT.min(room.height() - OTHER_HEIGHT).max(80.0);
    ui.columns_const(|[left, right]| {
        editor(left, pane, &mut form, preview, height);
        first_nodes(right, &form, preview, height);
    });
    ui.add_space(8.0);

    let is_readable = preview.is_some_and(|preview| preview.nodes.is_ok());
    let mut is_confirmed = false;
    ui.horizontal(|ui| {
        let (name, help) = match form.nodes_file() {
            Some(_) => ("Open", "Reads the whole tree and judges it."),
            None => ("Apply", "With no nodes, the layout is for your program and for later files."),
        };
        is_confirmed = ui.add_enabled(is_readable, Button::new(name)).on_hover_text(help).clicked();
        for side in Side::BOTH {
            ui.radio_value(&mut form.side, side, format!("as side {side}"));
        }
        ui.checkbox(&mut form.splits, "Spatial splits")
            .on_hover_text("An instance may be in several leaves, whose boxes clip it.");
        if ui.button("Close").clicked() {
            ui.close();
        }
    });
    if form != *current {
        pane.act(Action::EditImport(Box::new(TreeImport { is_edited: true, ..form })));
    }
    if is_confirmed {
        pane.act(Action::Import);
    }
}

fn files(ui: &mut Ui, pane: &mut Pane<'_>, form: &mut TreeImport, preview: Option<&ImportPreview>) {
    let mut row = |name: &str, help, text: &mut String, hint: &str, field| {
        widgets::term(ui, name, help);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Browse…").accessible_name(format!("Browse for {name}")).clicked() {
                pane.act(Action::Browse(Purpose::Import(field)));
            }
            widgets::line_field(ui, name, text, hint);
        });
        ui.end_row();
    };
    let hint = "the dump; or drop it here";
    row("Nodes", "The node array.", &mut form.nodes, hint, ImportField::Nodes);
    for (name, usual) in preview.iter().flat_map(|preview| &preview.arrays) {
        let mut path = form.arrays.get(name).cloned().unwrap_or_default();
        let (help, hint) = ("A further array that the layout reads.", usual.display().to_string());
        row(&format::title(name), help, &mut path, &hint, ImportField::Array(name.clone()));
        form.arrays.insert(name.clone(), path);
    }
    form.arrays.retain(|_, path| !path.is_empty());
    let help = "A file or a generator with the boxes that the builder was given.";
    let hint = "without them, nobody can tell whether the tree is complete";
    row("Instances", help, &mut form.instances, hint, ImportField::Instances);
}

fn editor(
    ui: &mut Ui,
    pane: &mut Pane<'_>,
    form: &mut TreeImport,
    preview: Option<&ImportPreview>,
    height: f32,
) {
    ui.horizontal(|ui| {
        ui.strong("Layout");
        let plain = [
            (LayoutChoice::Auto, "auto", "Whichever preset or plain layout fits."),
            (LayoutChoice::default(), "key=value", "A binary tree with one instance a leaf."),
        ];
        let presets = LayoutChoice::presets().zip(PRESETS);
        let presets = presets.map(|(choice, preset)| (choice, preset.name, preset.summary()));
        let current = match form.layout() {
            Ok(LayoutChoice::File(path)) => format::file_name(&path),
            Ok(LayoutChoice::Keys(_)) | Err(_) => "key=value".into(),
            Ok(other) => other.to_string(),
        };
        if let Some(choice) =
            widgets::choice(ui, "Preset", &current, plain.into_iter().chain(presets))
        {
            form.pick(choice);
        }
        if ui
            .button("From a file…")
            .on_hover_text("Saving the file reads the tree again.")
            .clicked()
        {
            pane.act(Action::Browse(Purpose::Import(ImportField::Layout)));
        }
        let is_script = matches!(form.layout(), Ok(LayoutChoice::Text { .. }));
        if ui.add_enabled(is_script, Button::new("Save as…")).clicked() {
            pane.act(Action::Browse(Purpose::SaveLayout));
        }
        if form.typed.is_some() && ui.button("Back to mine").clicked() {
            form.text = form.typed.take().unwrap_or_default();
        } else if let Some((found, _)) = preview.and_then(|preview| preview.found.as_ref())
            && ui.button("Edit what was found").clicked()
        {
            form.pick(found.clone());
        }
    });
    framed(ui, "layout text", height, |ui| {
        let hint = "Choose a preset to start from, or type a layout.";
        let field = TextEdit::multiline(&mut form.text).code_editor().hint_text(hint);
        let field = field.frame(Frame::NONE).min_size(ui.available_size());
        ui.add(field.desired_width(f32::INFINITY)).accessible_name("Layout text");
    });
}

fn first_nodes(ui: &mut Ui, form: &TreeImport, preview: Option<&ImportPreview>, height: f32) {
    let palette = Palette::of(ui);
    ui.horizontal(|ui| {
        ui.strong("First nodes");
        let Some(ImportPreview { found, nodes: Ok(nodes), .. }) = preview else { return };
        let unsound = nodes.iter().filter(|node| !node.is_sound).count();
        let (colour, text) = match found {
            Some((found, None)) => (palette.good, format!("{found} fits")),
            Some((found, Some(doubt))) => (palette.warning, format!("{found}, though {doubt}")),
            None if nodes.is_empty() => return,
            None if unsound == 0 => (palette.good, "They read as a tree.".into()),
            None => {
                (palette.error, format!("{unsound} of {} make no sense. Try auto.", nodes.len()))
            }
        };
        ui.add(Label::new(RichText::new(text).color(colour)).truncate());
    });
    framed(ui, "first nodes", height, |ui| match preview.map(|preview| &preview.nodes) {
        Some(Err(problem)) => _ = ui.colored_label(palette.error, problem),
        Some(Ok(nodes)) if !nodes.is_empty() => nodes.iter().for_each(|it| node(ui, it)),
        _ if form.nodes_file().is_none() => _ = ui.weak("Choose the nodes to see them decoded."),
        Some(Ok(_)) => _ = ui.weak("The tree is empty."),
        None => _ = ui.weak("Reading…"),
    });
}

fn node(ui: &mut Ui, node: &PreviewNode) {
    let palette = Palette::of(ui);
    ui.spacing_mut().item_spacing.y = 1.0;
    let (array, offset) = &node.place;
    let array = if array == NODES { String::new() } else { format!(" of {array}") };
    let contents = match (&node.bounds, node.children.is_empty()) {
        (Err(problem), _) => problem.clone(),
        (Ok(_), false) => format!("at byte {offset}{array}, children {}", listed(&node.children)),
        (Ok(_), true) => format!("at byte {offset}{array}, a leaf of {}", listed(&node.payloads)),
    };
    let colour = if node.is_sound { palette.strong } else { palette.error };
    ui.colored_label(colour, format!("Node {}: {contents}", node.name));
    if let Ok(bounds) = &node.bounds {
        let [min, max] =
            [bounds.min, bounds.max].map(|it| it.to_array().map(format::exact).join(", "));
        ui.label(RichText::new(format!("({min}) to ({max})")).small());
    }
    for (line, bytes) in node.bytes.chunks(4 * WORDS_A_LINE).enumerate() {
        // As little-endian words, which is how links and counts are best read.
        let word =
            |bytes: &[u8]| String::from_iter(bytes.iter().rev().map(|it| format!("{it:02x}")));
        let words = Vec::from_iter(bytes.chunks(4).map(word)).join(" ");
        let text = RichText::new(format!("+{:<3}{words}", 4 * WORDS_A_LINE * line));
        ui.label(text.monospace().size(10.5).color(palette.weak));
    }
    ui.add_space(6.0);
}

fn listed(items: &[impl ToString]) -> String {
    if items.is_empty() { "nothing".into() } else { first_few(items, MOST_PAYLOADS) }
}

fn framed(ui: &mut Ui, id: &str, height: f32, contents: impl FnOnce(&mut Ui)) {
    Frame::NONE.fill(Palette::of(ui).canvas).corner_radius(4).inner_margin(8).show(ui, |ui| {
        let area = ScrollArea::vertical().id_salt(id).auto_shrink(false);
        area.min_scrolled_height(height).max_height(height).show(ui, |ui| {
            ui.with_layout(Layout::top_down(Align::Min), contents);
        });
    });
}
