//! One round of the model: each task is polled, and asked for the key that it should have now.

use std::sync::Arc;

use super::scene::Scene;
use super::{Event, Inspected, Model, Scaling, SideRequest, Topology, timing};
use crate::app::preferences::Tab;
use crate::app::side::Side;
use crate::case::{Builder, Criteria, Input, Settings, Source, TreeChoice};
use crate::run::{Progress, Runner, Same, Task, check};

impl Model {
    /// Takes in what has finished and starts what is missing. It never waits.
    pub fn advance(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.adapter.poll();
        self.adapter.ask(&self.sides[Side::A].thread, (), |runner, (), _| Ok(runner.adapter()?));
        events.extend(self.advance_scene());
        for side in Side::BOTH {
            events.extend(self.advance_tree(side));
        }
        events.extend(self.advance_playback());
        self.advance_import();
        self.advance_comparison();
        self.advance_timings();
        self.advance_rays();
        let passes = self.request.watched.filter(|(tab, _)| *tab == Tab::Passes);
        let watched = passes.map(|(_, side)| self.tree(side).cloned());
        events.extend(self.debug.advance(watched.as_ref().map(Option::as_ref)));
        events
    }

    fn advance_scene(&mut self) -> Option<Event> {
        let last = self.scene().cloned();
        let (reused, is_strict) = (last.clone(), self.request.is_strict());
        self.scene.ask(&self.loading_thread, self.request.scene.clone(), move |(), key, _| {
            Ok(Arc::new(Scene::load(key, reused.as_deref(), is_strict)?))
        });
        self.scene.poll().then_some(())?;
        if let Some(error) = self.scene.error().map(String::from) {
            self.return_to_loaded_scene();
            return Some(Event::Failed(error));
        }
        let scene = self.scene()?.clone();
        if last.as_ref().is_some_and(|last| scene.key.continues(&last.key)) {
            return None;
        }
        self.request.assign_sides(&scene);
        self.sides.iter_mut().for_each(|side| side.tree.discard_value());
        Some(Event::Opened(scene.key.source.clone()))
    }

    fn advance_tree(&mut self, side: Side) -> Option<Event> {
        let scene = self.scene()?.clone();
        if *self.request.side(side) == Builder::GPU.into() && self.adapter.error().is_some() {
            self.request.substitute(side, Builder::ORACLE);
        }
        let (request, (settings, mut criteria)) =
            (self.request.side(side), self.request.options(side));
        let is_over_scene = |tree: &Arc<Inspected>| scene.is_under(tree);
        let other_is_ahead = self.sides[side.other()].tree.value().is_some_and(is_over_scene);
        let work = &mut self.sides[side];
        let (old, revision) = (work.tree.value().cloned(), work.revision);
        criteria.repeat = work.hunt.take().or(criteria.repeat);
        // Another stack size needs no build, which might not catch a race again.
        let needs_only_stack = |old: &Arc<Inspected>| {
            (&old.request, old.revision) == (request, revision)
                && is_over_scene(old)
                && old.case.criteria.stack != criteria.stack
        };
        let restacked = old.clone().filter(needs_only_stack).zip(criteria.stack);
        let key = (Same(scene.clone()), request.clone(), revision, criteria.stack);
        work.tree.ask(&work.thread, key, move |runner, (Same(scene), request, ..), progress| {
            Ok(Arc::new(match restacked {
                Some((old, entries)) => old.with_stack(entries),
                None => inspect(runner, &scene, request, (&settings, criteria), progress)?
                    .at_revision(revision),
            }))
        });

        let (ended, failed) = (work.tree.poll(), work.tree.error().is_some());
        if ended && !failed {
            return Some(Event::Rebuilt(side, old));
        }
        // An old tree may stand in for a moment, or as the last good build of the same request.
        let misleads = |old: &Arc<Inspected>| {
            old.request != *request || (!is_over_scene(old) && (failed || other_is_ahead))
        };
        if (failed || work.tree.is_overdue()) && old.as_ref().is_some_and(misleads) {
            work.tree.discard_value();
        }
        None
    }

    fn advance_import(&mut self) {
        let Some(import) = self.request.import.clone() else {
            return self.import_preview = Task::default();
        };
        let base = self.request.scene.reading.clone();
        self.import_preview
            .ask(&self.loading_thread, import, move |(), it, _| Ok(it.preview(&base)));
        self.import_preview.poll();
    }

    fn advance_playback(&mut self) -> Vec<Event> {
        let before = self.shown_trees();
        let still = self.sides[Side::A].tree.value();
        let failure = self.player.advance(still, self.request.side(Side::B)).err();
        let changed = Side::BOTH.into_iter().zip(before).filter(|(side, old)| {
            self.tree(*side).map(Arc::as_ptr) != old.as_ref().map(Arc::as_ptr)
        });
        let rebuilt = changed.map(|(side, old)| Event::Rebuilt(side, old));
        rebuilt.chain(failure.map(|error| Event::Failed(error.to_string()))).collect()
    }

    fn advance_rays(&mut self) {
        self.ray_checks.advance_costs(self.shown_trees());
        let both = self.settled_trees().and_then(|[a, b]| Some([a?, b?]));
        self.ray_checks.advance_gate(&self.measuring_thread, both);
    }

    fn shown_trees(&self) -> [Option<Arc<Inspected>>; 2] {
        Side::BOTH.map(|side| self.tree(side).cloned())
    }

    /// Both trees, once neither is about to be replaced.
    fn settled_trees(&self) -> Option<[Option<Arc<Inspected>>; 2]> {
        let is_building = Side::BOTH.into_iter().any(|side| self.is_building(side));
        (!is_building && self.player.status().is_none()).then(|| self.shown_trees())
    }

    fn advance_comparison(&mut self) {
        if let Some([Some(a), Some(b)]) = self.settled_trees() {
            self.comparison.ask(&self.comparing_thread, [Same(a), Same(b)], |(), trees, _| {
                Ok(Arc::new(Topology::new(trees.map(|tree| tree.0))))
            });
        }
        self.comparison.poll();
        if self.player.is_playing() || Side::BOTH.into_iter().any(|side| self.tree(side).is_none())
        {
            self.comparison = Task::default();
        } else if self.comparison.is_overdue() {
            self.comparison.discard_value();
        }
    }

    /// Measuring waits until the machine is not busy with the trees themselves.
    fn advance_timings(&mut self) {
        let trees = self.settled_trees().filter(|_| !self.comparison.is_busy());
        let must_wait =
            self.comparison.is_overdue() || self.sides.iter().any(|side| side.tree.is_overdue());
        for side in Side::BOTH {
            let (work, wanted) = (&mut self.sides[side], trees.as_ref().map(|trees| &trees[side]));
            let is_stale =
                |tree: &Arc<Inspected>| must_wait && !work.timing.was_asked(&Same(tree.clone()));
            // In playback the tree on show is a frame's, whose build may have failed.
            let is_untimed = |tree: &Arc<Inspected>| tree.built_here().is_none();
            if work.tree.value().is_none_or(|tree| is_untimed(tree) || is_stale(tree))
                || wanted.is_some_and(|tree| tree.as_ref().is_some_and(is_untimed))
            {
                work.timing = Task::default();
            } else if let Some(Some(tree)) = wanted {
                work.timing.ask(
                    &self.measuring_thread,
                    Same(tree.clone()),
                    |runner, Same(tree), progress| {
                        let builder = tree.built_here().cloned().unwrap_or_default();
                        timing::measure(runner, &builder, &tree.case.instances, progress)
                    },
                );
            }
            work.timing.poll();
            if work.timing.is_overdue() || work.timing.error().is_some() {
                work.timing.discard_value();
            }
        }

        let wants_scaling = matches!(self.request.watched, Some((Tab::Scaling, _)));
        if !wants_scaling && self.scaling.is_busy() {
            self.scaling = Task::default();
        }
        if let Some((trees, scene)) = trees.zip(self.scene().cloned()).filter(|_| wants_scaling) {
            let builders = trees.map(|tree| tree?.built_here().cloned());
            self.scaling.ask(
                &self.measuring_thread,
                (scene.key.at_any_count(), builders),
                move |runner, (_, builders), progress| {
                    Scaling::measure(runner, &scene, builders, progress)
                },
            );
        }
        self.scaling.poll();
        if self.scaling.is_busy() {
            self.scaling.discard_value();
        }
    }
}

/// Opens a side's case and has it judged, as `check` does.
fn inspect(
    runner: &mut Runner,
    scene: &Scene,
    request: SideRequest,
    (settings, criteria): (&Settings, Criteria),
    progress: &Progress,
) -> anyhow::Result<Inspected> {
    let (input, choice) = match &request {
        SideRequest::Build(_) if scene.is_fixture() => (&scene.input, TreeChoice::Replay),
        SideRequest::Build(_) => (&scene.input, TreeChoice::Rebuild),
        SideRequest::Stored => (&scene.input, TreeChoice::Stored),
        SideRequest::Dump(path, own) => {
            let source = Source::File(path.clone());
            let reading = own.as_deref().cloned().unwrap_or_else(|| scene.key.reading_of(&source));
            (&Input::new(source, reading), TreeChoice::Stored)
        }
    };
    anyhow::ensure!(
        choice != TreeChoice::Stored || input.contents()?.stored.is_some(),
        "{} is no tree dump; one that is not a .tlas file needs a layout",
        input.source
    );
    let case = runner.open_input(input, choice, settings, criteria)?;
    Ok(Inspected::new(request, check(runner, &case, progress)?))
}
