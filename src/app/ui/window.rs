//! One frame of the window: take in results, draw every pane, apply what was asked.

use egui::{CentralPanel, Context, Ui};
use egui_wgpu::RenderState;

use super::command::{Action, Command};
use super::files::Files;
use super::pane::Pane;
use super::preferences::{Preferences, Tab};
use super::side::{Side, SideNode};
use super::state::{Notice, State};
use super::viewport::{Transition, Viewport};
use super::work::{Event, Inspected, Launch, Session};
use super::{bars, dialogs, format, panes, theme};
use crate::app::ShaderWatcher;
use crate::app::source::Source;
use crate::gpu::Gpu;

/// The debugger's window, as an [`eframe::App`].
pub struct Window {
    pub(super) state: State,
    pub(super) viewport: Viewport,
    pub(super) files: Files,
    /// Each side's shader folder, and its watcher if it could be watched.
    watchers: [Option<(std::path::PathBuf, Option<ShaderWatcher>)>; 2],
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
                Session::new(context, launch, Gpu::new(&gpu.device, &gpu.queue)),
                preferences,
            ),
            viewport: Viewport::new(context, gpu),
            files: Files::default(),
            watchers: [None, None],
            title: String::new(),
        }
    }

    /// Whether all work is done and drawn, so that the window will not change by itself.
    pub fn is_settled(&self) -> bool {
        !self.state.session.is_busy() && self.viewport.is_at_rest()
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        let dropped =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        let mut actions: Vec<Action> = self.files.answers().collect();
        actions.extend(dropped.map(|path| Action::Open(Source::File(path))));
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
        self.state.session.request.watched =
            (!preferences.hide_panes).then_some((preferences.tab, self.state.focus));
        for event in self.state.session.advance() {
            match event {
                Event::Opened(source) => self.greet(source),
                Event::Rebuilt(side, old) => self.carry_over(context, side, old.as_deref()),
                Event::Shrunk(path, instances) => {
                    let instances = format::counted(instances, "instance", "instances");
                    let news = Action::Inform(format!(
                        "Shrunk to {instances}. Debug › Save fixture keeps it."
                    ));
                    self.respond(context, vec![Action::Open(Source::File(path)), news]);
                }
                Event::Failed(message) => self.state.notice = Some(Notice::Error(message)),
            }
        }
        let State { probe, session, .. } = &mut self.state;
        probe.iter_mut().for_each(|probe| probe.follow(Side::BOTH.map(|side| session.tree(side))));
        self.watch_shaders(context);
        let title = format!("{} – tlascope", self.state.session.request.scene.source);
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// A new scene starts framed, with nothing left of the last one's selection.
    fn greet(&mut self, source: Source) {
        let state = &mut self.state;
        (state.selection, state.isolated, state.depths) = (None, None, None);
        (state.show, state.probe) = Default::default();
        if let Some(scene) = state.session.scene() {
            self.viewport.navigation.frame(scene.bounds, Transition::Cut);
        }
        if let Source::File(path) = source
            && !state.session.lab.owns(&path)
        {
            state.preferences.remember(path);
        }
    }

    /// After a rebuild a selected leaf follows its instance, and an internal node keeps its index.
    /// A stored failure or a caught race opens at its defect.
    fn carry_over(&mut self, context: &Context, side: Side, old: Option<&Inspected>) {
        let Some(new) = self.state.tree(side).cloned() else { return };
        for kept in [&mut self.state.selection, &mut self.state.isolated] {
            if let Some(SideNode { node, .. }) = kept.filter(|kept| kept.side == side) {
                let old = old.filter(|old| old.survey.is_reached(node));
                let payload = old.and_then(|old| old.survey.node(node).payload());
                let node =
                    payload.map_or(Some(node), |it| new.leaf_of(new.instances().row_of(it)?));
                *kept = node
                    .filter(|&node| new.survey.is_reached(node))
                    .map(|node| SideNode { side, node });
            }
        }
        if self.viewport.navigation.awaits_a_box() {
            self.viewport.navigation.frame(new.drawable().extent(), Transition::Cut);
        }
        let is_focus_sound = self.state.tree(self.state.focus).is_some_and(|tree| tree.passed());
        if self.state.session.player.has_failed() && !new.passed() && is_focus_sound {
            self.state.focus = side;
        }
        let was_sound = old.is_none_or(|old| old.passed());
        let tab = &mut self.state.preferences.tab;
        if !new.passed()
            && was_sound
            && !matches!(tab, Tab::Passes | Tab::Sweep | Tab::Rays | Tab::Motion)
        {
            *tab = Tab::Findings;
        }
        if let Some(repeats) = new.repeats {
            let news = if repeats.failures > 0 { Notice::Error } else { Notice::Information };
            self.state.notice = Some(news(format!("{side}: {repeats}")));
        }
        if (self.state.session.shows_a_fixture(side)
            || new.repeats.is_some_and(|repeats| repeats.failures > 0))
            && let Some(defect) =
                new.findings.listed().iter().find(|finding| finding.node.is_some())
        {
            self.show_finding(context, side, defect);
        }
    }

    fn watch_shaders(&mut self, context: &Context) {
        for side in Side::BOTH {
            let settings = self.state.session.request.sides[side].settings();
            let folder = settings.and_then(|settings| settings.shaders.as_ref());
            if folder != self.watchers[side].as_ref().map(|(watched, _)| watched) {
                self.watchers[side] = folder.map(|folder| {
                    let reply = self.files.reply(context);
                    let watcher =
                        ShaderWatcher::new(folder, move || reply.send(Action::Rebuild(side)));
                    if let Err(error) = &watcher {
                        let message =
                            format!("{}: saves will go unnoticed: {error}", folder.display());
                        self.state.notice = Some(Notice::Error(message));
                    }
                    (folder.clone(), watcher.ok())
                });
            }
        }
    }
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
