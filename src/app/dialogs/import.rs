//! How scenes and raw boxes are read.

use egui::{DragValue, Grid, Id, Ui};

use crate::app::command::Action;
use crate::app::pane::Pane;
use crate::app::widgets;
use crate::case::SourceOptions;

const FORM: &str = "import form";

/// The options while they are edited.
#[derive(Clone, Default)]
struct Form {
    options: SourceOptions,
    scene: String,
}

impl Form {
    fn of(options: &SourceOptions) -> Self {
        Self { scene: options.scene.clone().unwrap_or_default(), options: options.clone() }
    }

    fn read(&self) -> SourceOptions {
        let scene = Some(self.scene.trim().to_owned()).filter(|scene| !scene.is_empty());
        SourceOptions { scene, ..self.options.clone() }
    }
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

    ui.horizontal(|ui| {
        if ui.button("Apply").clicked() || entered {
            pane.act(Action::Read(Box::new(form.read())));
        }
        if ui
            .button("Defaults")
            .on_hover_text("Also forgets the layout of an imported tree.")
            .clicked()
        {
            form = Form::default();
        }
        if ui.button("Close").clicked() {
            ui.close();
        }
    });
    ui.data_mut(|data| data.insert_temp(id, form));
}

/// Returns whether Enter was pressed in the text field.
fn fields(ui: &mut Ui, form: &mut Form) -> bool {
    widgets::term(ui, "glTF scene", "By index or name.");
    let scene = widgets::line_field(ui, "glTF scene", &mut form.scene, "the default scene");
    ui.end_row();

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
    widgets::is_entered(&scene)
}
