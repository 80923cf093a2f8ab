//! How files are read: the window's form of the command line's reading options.

use std::fmt::Display;
use std::str::FromStr;

use egui::{Button, DragValue, Grid, Id, Ui};

use crate::app::command::Action;
use crate::app::pane::Pane;
use crate::app::widgets;
use crate::case::SourceOptions;
use crate::formats::NodeLayout;

const FORM: &str = "import form";

/// The options while they are edited.
#[derive(Clone, Default)]
struct Form {
    options: SourceOptions,
    scene: String,
    layout: String,
    against: String,
}

impl Form {
    fn of(options: &SourceOptions) -> Self {
        Self {
            scene: options.scene.clone().unwrap_or_default(),
            layout: options.layout.as_ref().map(|layout| layout.to_string()).unwrap_or_default(),
            against: options.against.as_ref().map(ToString::to_string).unwrap_or_default(),
            options: options.clone(),
        }
    }

    fn read(&self) -> Result<SourceOptions, String> {
        Ok(SourceOptions {
            scene: optional(&self.scene)?,
            layout: optional(&self.layout)?,
            against: optional(&self.against)?,
            ..self.options.clone()
        })
    }
}

fn optional<T: FromStr<Err: Display>>(text: &str) -> Result<Option<T>, String> {
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    text.map(str::parse).transpose().map_err(|error| format!("{error:#}"))
}

/// Drops edits that were not applied.
pub fn forget(ui: &Ui) {
    ui.data_mut(|data| data.remove::<Form>(Id::unique(FORM)));
}

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let (id, current) = (Id::unique(FORM), &pane.state.model.request.scene.reading);
    let mut form = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| Form::of(current));
    ui.set_width(560.0);
    ui.heading("Import options");
    ui.weak(
        "They apply to the open file and to those opened later. Each concerns one kind of file.",
    );
    ui.add_space(8.0);
    let grid = Grid::new("import").num_columns(2).spacing([14.0, 8.0]);
    let entered = grid.show(ui, |ui| fields(ui, &mut form)).inner;
    ui.add_space(8.0);

    let options = form.read();
    if let Err(error) = &options {
        ui.colored_label(ui.visuals().error_fg_color, error);
    }
    ui.horizontal(|ui| {
        if ui.add_enabled(options.is_ok(), Button::new("Apply")).clicked() || entered {
            pane.actions.extend(options.map(|options| Action::Read(Box::new(options))));
        }
        if ui.button("Defaults").clicked() {
            form = Form::default();
        }
        if ui.button("Close").clicked() {
            ui.close();
        }
    });
    ui.data_mut(|data| data.insert_temp(id, form));
}

/// Returns whether Enter was pressed in a text field.
fn fields(ui: &mut Ui, form: &mut Form) -> bool {
    let mut entered = false;
    let mut text = |ui: &mut Ui, name, help: &str, text: &mut String, hint| {
        widgets::term(ui, name, help);
        entered |= widgets::is_entered(&widgets::line_field(ui, name, text, hint));
        ui.end_row();
    };
    text(ui, "glTF scene", "By index or name.", &mut form.scene, "the default scene");

    widgets::term(ui, "OBJ boxes", "What becomes one instance.");
    let boxes = &mut form.options.obj_boxes;
    *boxes = widgets::value_choice(ui, "OBJ boxes", boxes).unwrap_or(*boxes);
    ui.end_row();

    widgets::term(
        ui,
        "Raw boxes",
        "In bytes: from box to box, before the first box, and from min to max.",
    );
    ui.horizontal(|ui| {
        let raw = &mut form.options;
        for (name, bytes) in [
            ("stride", &mut raw.stride),
            ("offset", &mut raw.offset),
            ("max at", &mut raw.max_offset),
        ] {
            let label = ui.label(name);
            ui.add(DragValue::new(bytes)).labelled_by(label.id);
        }
    });
    ui.end_row();

    let help = format!(
        "How a dump stores its nodes. With a layout, a .bin file is a dump too. Keys that are left out are as in {}.",
        NodeLayout::default()
    );
    text(
        ui,
        "Dump layout",
        &help,
        &mut form.layout,
        "such as header=0,root=0,right=adjacent,leaf=28:nonzero",
    );
    let help = "A file or a generator with the instances that a dump should hold.";
    text(ui, "Judge dumps against", help, &mut form.against, "their own leaves");
    entered
}
