//! The long investigations that the user starts: traces of the passes, the sweep, and shrinking.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;

use super::lane::{Lane, Same, Task};
use super::{Event, Inspected, SideRequest};
use crate::app::side::Side;
use crate::case::Fixture;
use crate::hunt::shrink;
use crate::hunt::sweep::{Cell, Sweep};
use crate::run::passes::{Primitive, Trace};
use crate::run::{Runner, Status};

/// A sweep, with the cells that have ended so far.
pub struct SweepRun {
    pub side: Side,
    pub request: SideRequest,
    pub sweep: Sweep,
    cells: Mutex<Vec<Cell>>,
}

impl SweepRun {
    pub fn cells(&self) -> MutexGuard<'_, Vec<Cell>> {
        self.cells.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whose passes are traced.
#[derive(Clone, PartialEq)]
enum Traced {
    Tree(Same<Inspected>),
    Primitive(Same<SweepRun>, Primitive, u32),
}

/// A shrunk case, as a fixture in a folder that goes when the window does.
struct Shrunk {
    _folder: tempfile::TempDir,
    path: PathBuf,
    instances: usize,
}

pub struct Lab {
    lane: Lane<Runner>,
    /// A cell of the sweep that the Passes pane shows in place of the tree's build.
    pub primitive: Option<(Primitive, u32)>,
    trace: Task<Traced, Arc<Trace>>,
    run: Option<Arc<SweepRun>>,
    sweep: Task<Same<SweepRun>, ()>,
    shrink: Task<Same<Inspected>, Shrunk>,
}

impl Lab {
    pub(super) fn new(lane: Lane<Runner>) -> Self {
        Self {
            lane,
            primitive: None,
            trace: Task::default(),
            run: None,
            sweep: Task::default(),
            shrink: Task::default(),
        }
    }

    pub fn sweep_run(&self) -> Option<&SweepRun> {
        self.run.as_deref()
    }

    /// The passes of `tree` or of the chosen primitive, or why there are none to show.
    pub fn trace<'a>(
        &'a self,
        tree: Option<&'a Arc<Inspected>>,
    ) -> Result<&'a Arc<Trace>, &'a str> {
        let own = tree.filter(|_| self.primitive.is_none()).and_then(|tree| tree.trace.as_ref());
        match (own, self.wanted_trace(tree)) {
            (Some(own), _) => Ok(own),
            (None, None) => Err("Passes are checked for a tree that was built here on the GPU."),
            (None, Some(_)) if self.trace.is_busy() => Err("Capturing every pass…"),
            (None, Some(_)) => {
                self.trace.value().ok_or(self.trace.error().unwrap_or(super::wording::CANCELLED))
            }
        }
    }

    fn wanted_trace(&self, tree: Option<&Arc<Inspected>>) -> Option<Traced> {
        if let Some((run, (primitive, count))) = self.run.clone().zip(self.primitive) {
            return Some(Traced::Primitive(Same(run), primitive, count));
        }
        let lacks_one = |tree: &&Arc<Inspected>| {
            tree.trace.is_none()
                && tree.timed_recipe().is_some_and(|recipe| recipe.builder.is_gpu())
        };
        tree.filter(lacks_one).cloned().map(Same).map(Traced::Tree)
    }

    /// Sweeps the builder that made this tree.
    pub fn start_sweep(&mut self, side: Side, tree: &Inspected) {
        let Some(recipe) = tree.case.recipe().cloned() else { return };
        let sweep =
            Sweep::new(recipe, crate::case::Criteria { repeat: None, ..tree.case.criteria });
        let run = Arc::new(SweepRun {
            side,
            request: tree.request.clone(),
            sweep,
            cells: Mutex::default(),
        });
        (self.run, self.primitive) = (Some(run.clone()), None);
        self.sweep.ask(&self.lane, Same(run), |runner, Same(run), progress| {
            Ok(run.sweep.run(runner, progress, &mut |cell| run.cells().push(cell))?)
        });
    }

    pub fn start_shrink(&mut self, tree: Arc<Inspected>) {
        self.shrink.forget_key();
        self.shrink.ask(&self.lane, Same(tree), |runner, Same(tree), progress| {
            let best = shrink(runner, &tree.case, progress)?;
            let best =
                best.context("the case did not fail again, so there is nothing to shrink")?;
            let folder = tempfile::tempdir()?;
            let path = folder.path().join(format!("shrunk{}", Fixture::SUFFIX));
            Fixture::of(&best).save(&path)?;
            Ok(Shrunk { _folder: folder, path, instances: best.case.instances.len() })
        });
    }

    /// Whether a file is the shrunk case, which is gone in the next run.
    pub fn owns(&self, path: &Path) -> bool {
        self.shrink.value().is_some_and(|shrunk| shrunk.path == path)
    }

    /// Shrinking still answers, with its best case so far.
    pub(super) fn cancel(&mut self) {
        self.shrink.hurry();
        self.sweep.cancel();
        self.trace.cancel();
    }

    pub(super) fn status(&self) -> [(Option<Status>, &'static str); 3] {
        [
            (self.shrink.status(), "Shrinking:"),
            (self.sweep.status(), "Sweeping"),
            (self.trace.status(), "Capturing"),
        ]
    }

    /// `watched` is the tree whose passes are on show, if that pane is.
    pub(super) fn advance(&mut self, watched: Option<Option<&Arc<Inspected>>>) -> Option<Event> {
        match watched.and_then(|tree| self.wanted_trace(tree)) {
            // A capture takes several times the memory of its tree.
            None => self.trace = Task::default(),
            Some(wanted) => self.trace.ask(&self.lane, wanted, |runner, wanted, _| {
                Ok(Arc::new(match wanted {
                    Traced::Tree(Same(tree)) => {
                        runner
                            .trace(
                                &tree.case.instances,
                                &tree.case.recipe().cloned().unwrap_or_default(),
                            )?
                            .1
                    }
                    Traced::Primitive(Same(run), primitive, count) => runner.trace_primitive(
                        primitive,
                        count,
                        run.sweep.seed,
                        &run.sweep.recipe,
                    )?,
                }))
            }),
        }
        if self.trace.is_busy() {
            self.trace.discard_value();
        }
        self.trace.poll();
        if self.sweep.poll()
            && let Some(error) = self.sweep.error()
        {
            return Some(Event::Failed(error.into()));
        }
        self.shrink.poll().then_some(())?;
        Some(match self.shrink.error() {
            Some(error) => Event::Failed(format!("shrinking: {error}")),
            None => self
                .shrink
                .value()
                .map(|shrunk| Event::Shrunk(shrunk.path.clone(), shrunk.instances))?,
        })
    }
}
