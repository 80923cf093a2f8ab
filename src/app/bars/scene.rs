//! The toolbar's choice of scene, N and seed.

use egui::{Button, DragValue, Ui, vec2};

use crate::app::command::{Action, Command};
use crate::app::pane::Pane;
use crate::app::{format, widgets};
use crate::case::{Sample, Source};
use crate::scene::{Generator, GeneratorSpec};

pub fn name(source: &Source) -> String {
    match source {
        Source::Generator(spec) => format::title(spec.generator.name()),
        Source::Sample(sample) => format::title(sample.name()),
        Source::File(path) => format::file_name(path),
    }
}

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let source = &pane.state.model.request.scene.source;
    let spec = if let Source::Generator(spec) = source { Some(*spec) } else { None };
    let generators = Generator::ALL.map(|generator| {
        let source = Source::Generator(GeneratorSpec { generator, ..spec.unwrap_or_default() });
        (Action::Open(source), format::title(generator.name()), generator.description())
    });
    let samples = Sample::ALL.map(|sample| {
        (Action::Open(Source::Sample(sample)), format::title(sample.name()), sample.description())
    });
    let file = (Command::Open.into(), "Open a file…".into(), Command::Open.spec().help);
    let choices = generators.into_iter().chain(samples).chain([file]);
    if let Some(action) = widgets::choice(
        ui,
        "Scene",
        &format::shortened(&name(source), format::LONGEST_NAME),
        choices,
    ) {
        pane.act(action);
    }

    count(ui, pane);
    if let Some(spec) = spec {
        ui.add_space(4.0);
        widgets::term(ui, "Seed", "The same seed gives the same scene on every machine.");
        let mut seed = spec.seed;
        let field = DragValue::new(&mut seed).speed(0.05).update_while_editing(false);
        if ui.add(field).accessible_name("Seed").changed() && seed != spec.seed {
            pane.act(Action::Open(Source::Generator(GeneratorSpec { seed, ..spec })));
        }
    }
}

fn count(ui: &mut Ui, pane: &mut Pane<'_>) {
    let Some((before, most)) = pane.state.model.count() else { return };
    ui.add_space(4.0);
    widgets::term(
        ui,
        "N",
        "The number of instances. Of a file, the first N rows are taken. Type 100k or 1M.",
    );
    let parts = [
        Some((Command::PreviousEdge, "«")),
        Some((Command::PreviousCount, "−")),
        None,
        Some((Command::NextCount, "+")),
        Some((Command::NextEdge, "»")),
    ];
    widgets::joined(ui, parts, |ui, part, corners| {
        if let Some((command, label)) = part {
            return pane.button(ui, command, Button::new(label).corner_radius(corners));
        }
        let mut count = before;
        let field = widgets::count_field(&mut count).range(0..=most).min_size(vec2(72.0, 0.0));
        ui.visuals_mut().widgets.inactive.corner_radius = corners;
        if ui.add(field).accessible_name("N").changed() {
            pane.act(Action::Count(count));
        }
    });
}
