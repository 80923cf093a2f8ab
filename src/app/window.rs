//! One frame of the window: take in results, draw every pane, apply what was asked.

use std::collections::BTreeMap;
use std::path::PathBuf;

use egui::{CentralPanel, Context, Ui};
use egui_wgpu::RenderState;

use super::command::{Action, Command, Dialog};
use super::files::Files;
use super::model::{ImportField, Launch, Model};
use super::pane::Pane;
use super::preferences::Preferences;
use super::side::Side;
use super::state::State;
use super::viewport::Viewport;
use super::watch::Watcher;
use super::{bars, dialogs, panes, theme};
use crate::case::{Report, Source, shader_folder};
use crate::gpu::Gpu;
use crate::oracle::Finding;

/// The debugger's window, as an [`eframe::App`].
pub struct Window {
    pub(super) state: State,
    pub(super) viewport: Viewport,
    pub(super) files: Files,
    /// Of each side's shader folder and layout file.
    watchers: BTreeMap<Watched, Watcher>,
    title: String,
}

impl Window {
    /// Starts loading at once. It fails if eframe does not render with wgpu.
    pub fn new(creation: &eframe::CreationContext<'_>, launch: &Launch) -> anyhow::Result<Self> {
        let gpu = creation.wgpu_render_state.as_ref();
        let gpu = gpu.ok_or_else(|| anyhow::anyhow!("the window needs eframe's wgpu renderer"))?;
        let stored =
            creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY));
        Ok(Self::on(&creation.egui_ctx, gpu, launch, stored.unwrap_or_default()))
    }

    pub(super) fn on(
        context: &Context,
        gpu: &RenderState,
        launch: &Launch,
        preferences: Preferences,
    ) -> Self {
        theme::install(context);
        Self {
            state: State::new(
                Model::new(context, launch, Gpu::new(&gpu.device, &gpu.queue)),
                preferences,
            ),
            viewport: Viewport::new(context, gpu),
            files: Files::default(),
            watchers: BTreeMap::new(),
            title: String::new(),
        }
    }

    /// Whether all work is done and drawn, so that the window will not change by itself.
    pub fn is_settled(&self) -> bool {
        !self.state.model.is_busy() && self.viewport.is_at_rest()
    }

    /// A side's report, if it is of the tree that was asked for, or else why there is none.
    pub fn report(&self, side: Side) -> Result<&Report, &str> {
        let model = &self.state.model;
        let why_not = || model.problem(side).unwrap_or(model.absence(side));
        model.judged(side).map(|tree| &***tree).ok_or_else(why_not)
    }

    /// The gate's findings about a side.
    pub fn ray_findings(&self, side: Side) -> impl Iterator<Item = &Finding> {
        let all = self.state.model.ray_checks.findings().iter();
        all.filter(move |(own, _)| *own == side).map(|(_, finding)| finding)
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        let dropped =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        let mut actions: Vec<Action> = self.files.answers().collect();
        actions.extend(dropped.map(|path| match self.state.dialog {
            Some(Dialog::ImportTree) => Action::FillImport(ImportField::for_file(&path), path),
            _ => Action::Open(Source::File(path)),
        }));
        actions.extend(Command::pressed(&context).into_iter().map(Action::Run));
        self.respond(&context, actions);
        self.state.dark = ui.visuals().dark_mode;

        let mut pane = Pane { state: &self.state, actions: Vec::new() };

        bars::show(ui, &mut pane);
        if !self.state.preferences.hide_panes {
            panes::show(ui, &mut pane);
        }
        CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, &mut pane));
        dialogs::show(ui, &mut pane);
        if !pane.actions.is_empty() {
            let actions = pane.actions;
            self.respond(&context, actions);
        }
    }

    /// Applies actions, takes in finished work, and starts what is missing.
    pub(super) fn respond(&mut self, context: &Context, actions: Vec<Action>) {
        for action in actions {
            self.apply(context, action);
            context.request_repaint();
        }
        let preferences = &self.state.preferences;
        self.state.model.request.watched =
            (!preferences.hide_panes).then_some((preferences.tab, self.state.focus));
        if self.state.dialog != Some(Dialog::ImportTree) {
            self.state.model.request.put_import_aside();
        }
        // Before any build reads the files, so that no save falls between the two.
        self.watch_files(context);
        for event in self.state.model.advance() {
            self.take_in(context, event);
        }
        let State { probe, model, .. } = &mut self.state;
        probe.iter_mut().for_each(|probe| probe.follow(Side::BOTH.map(|side| model.tree(side))));
        let title = format!("{} – tlascope", self.state.model.request.scene.source);
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn watch_files(&mut self, context: &Context) {
        let request = &self.state.model.request;
        let shaders =
            |side| Some(Watched::Shaders(side, request.side(side).settings()?.shaders.clone()?));
        let layouts = request.layout_files().map(|path| Watched::Layout(path.into()));
        let wanted = Vec::from_iter(Side::BOTH.into_iter().filter_map(shaders).chain(layouts));
        self.watchers.retain(|watched, _| wanted.contains(watched));
        for watched in wanted {
            self.watchers.entry(watched.clone()).or_insert_with(|| {
                let reply = self.files.reply(context);
                match watched {
                    Watched::Shaders(side, folder) => Watcher::new(
                        move || shader_folder::read(&folder),
                        move || reply.send(Action::Rebuild(side)),
                    ),
                    Watched::Layout(file) => Watcher::new(
                        move || std::fs::read(&file).ok(),
                        move || reply.send(Command::Reload.into()),
                    ),
                }
            });
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Watched {
    Shaders(Side, PathBuf),
    Layout(PathBuf),
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    /// The panes have no fill of their own, which spares a software adapter a layer of pixels.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, &self.state.preferences);
    }
}
