//! The long work that the user starts: checking the passes, the sweep, and shrinking.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, ensure};

use super::event::CANCELLED;
use super::{Event, Inspected, SideRequest};
use crate::app::side::Side;
use crate::case::passes::PassChecks;
use crate::case::{Builder, Criteria, Fixture, Origin};
use crate::formats::{Cleanup, FIXTURE_SUFFIX, temporary_folder};
use crate::hunt::shrink;
use crate::hunt::sweep::{Cell, Sweep};
use crate::run::{Primitive, Runner, Same, Status, Task, WorkerThread, passes};

/// A sweep, with the cells that have ended so far.
pub struct SweepRun {
    pub side: Side,
    pub request: SideRequest,
    /// See [`Inspected::revision`].
    pub(super) revision: u32,
    pub sweep: Sweep,
    cells: Mutex<Vec<Cell>>,
}

impl SweepRun {
    pub fn cells(&self) -> MutexGuard<'_, Vec<Cell>> {
        self.cells.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whose passes are checked.
#[derive(Clone, PartialEq)]
enum PassTarget {
    Tree(Same<Inspected>),
    Primitive(Same<SweepRun>, Primitive, u32),
}

/// A shrunk case, as a fixture.
struct Shrunk {
    side: Side,
    path: PathBuf,
    instances: usize,
    /// Set where the file is in a temporary folder.
    removal: Option<Cleanup>,
}

pub struct DebugTasks {
    thread: WorkerThread<Runner>,
    shrunk_folder: Option<PathBuf>,
    /// A cell of the sweep that the Passes pane shows in place of the tree's build.
    pub primitive: Option<(Primitive, u32)>,
    passes: Task<PassTarget, Arc<PassChecks>>,
    run: Option<Arc<SweepRun>>,
    /// Its value is what no cell checked.
    sweep: Task<Same<SweepRun>, Vec<String>>,
    shrink: Task<Same<Inspected>, Shrunk>,
}

impl DebugTasks {
    pub(super) fn new(thread: WorkerThread<Runner>, shrunk_folder: Option<PathBuf>) -> Self {
        Self {
            thread,
            shrunk_folder,
            primitive: None,
            passes: Task::default(),
            run: None,
            sweep: Task::default(),
            shrink: Task::default(),
        }
    }

    pub fn sweep_run(&self) -> Option<&SweepRun> {
        self.run.as_deref()
    }

    /// What the finished sweep left unchecked about edited shaders.
    pub fn not_swept(&self) -> &[String] {
        self.sweep.value().map_or(&[], Vec::as_slice)
    }

    /// The passes of `tree` or of the chosen primitive, or why there are none to show.
    pub fn passes<'a>(
        &'a self,
        tree: Option<&'a Arc<Inspected>>,
    ) -> Result<&'a Arc<PassChecks>, &'a str> {
        let own = tree.filter(|_| self.primitive.is_none()).and_then(|tree| tree.passes.as_ref());
        let is_saved = tree.is_some_and(|tree| matches!(tree.case.origin, Origin::Saved(_)));
        match (own, self.pass_target(tree)) {
            (Some(own), _) => Ok(own),
            (None, None) if is_saved => {
                Err("A stored tree has no passes. Choose Replay as its side to build it again.")
            }
            (None, None) => Err("Passes are checked for a tree that was built here on the GPU."),
            (None, Some(_)) if self.passes.is_busy() => Err("Capturing every pass…"),
            (None, Some(_)) => self.passes.value().ok_or(self.passes.error().unwrap_or(CANCELLED)),
        }
    }

    fn pass_target(&self, tree: Option<&Arc<Inspected>>) -> Option<PassTarget> {
        if let Some((run, (primitive, count))) = self.run.clone().zip(self.primitive) {
            return Some(PassTarget::Primitive(Same(run), primitive, count));
        }
        let lacks_them = |tree: &&Arc<Inspected>| {
            tree.passes.is_none() && tree.built_here().is_some_and(Builder::is_gpu)
        };
        tree.filter(lacks_them).cloned().map(Same).map(PassTarget::Tree)
    }

    /// Sweeps the builder that made this tree.
    pub fn start_sweep(&mut self, side: Side, tree: &Inspected) {
        let Some(builder) = tree.case.builder().cloned() else { return };
        let criteria = Criteria { repeat: None, deadline: None, ..tree.case.criteria };
        let (request, revision) = (tree.request.clone(), tree.revision);
        let (sweep, cells) = (Sweep::new(builder, criteria), Mutex::default());
        let run = Arc::new(SweepRun { side, request, revision, sweep, cells });
        (self.run, self.primitive, self.sweep) = (Some(run.clone()), None, Task::default());
        self.sweep.ask(&self.thread, Same(run), |runner, Same(run), progress| {
            Ok(run.sweep.run(runner, progress, &mut |cell| run.cells().push(cell))?)
        });
    }

    pub fn start_shrink(&mut self, side: Side, tree: Arc<Inspected>) {
        let folder = self.shrunk_folder.clone();
        self.shrink.forget_key();
        self.shrink.ask(&self.thread, Same(tree), move |runner, Same(tree), progress| {
            let best = shrink(runner, &tree.case, progress)?;
            ensure!(!best.passed(), "the case did not fail again, so there is nothing to shrink");
            let (fixture, instances) = (Fixture::of(&best), best.case.instances.len());
            if let Some(Ok(path)) = folder.map(|folder| save_in(&folder, &fixture)) {
                return Ok(Shrunk { side, path, instances, removal: None });
            }
            let (folder, removal) = temporary_folder()?;
            Ok(Shrunk {
                side,
                path: save_in(&folder, &fixture)?,
                instances,
                removal: Some(removal),
            })
        });
    }

    /// Whether a file is a shrunk case that will be gone in the next run.
    pub fn is_temporary(&self, path: &Path) -> bool {
        self.shrink.value().is_some_and(|shrunk| shrunk.path == path && shrunk.removal.is_some())
    }

    /// Shrinking still answers, with its best case so far.
    pub(super) fn cancel(&mut self) {
        self.shrink.stop_early();
        self.sweep.cancel();
        self.passes.cancel();
    }

    pub(super) fn status(&self) -> [(Option<Status>, &'static str); 3] {
        [
            (self.shrink.status(), ""),
            (self.sweep.status(), "Sweeping"),
            (self.passes.status(), "Capturing"),
        ]
    }

    /// `watched` is the tree whose passes are on show, if that pane is.
    pub(super) fn advance(&mut self, watched: Option<Option<&Arc<Inspected>>>) -> Option<Event> {
        match watched.and_then(|tree| self.pass_target(tree)) {
            // A capture takes several times the memory of its tree.
            None => self.passes = Task::default(),
            Some(target) => self
                .passes
                .ask(&self.thread, target, |runner, target, _| target.check(runner).map(Arc::new)),
        }
        if self.passes.is_busy() {
            self.passes.discard_value();
        }
        self.passes.poll();
        if self.sweep.poll()
            && let Some(error) = self.sweep.error()
        {
            return Some(Event::Failed(error.into()));
        }
        self.shrink.poll().then_some(())?;
        if let Some(error) = self.shrink.error() {
            return Some(Event::Failed(format!("shrinking: {error}")));
        }
        let &Shrunk { side, ref path, instances, ref removal } = self.shrink.value()?;
        Some(Event::Shrunk { side, path: path.clone(), instances, is_kept: removal.is_none() })
    }
}

impl PassTarget {
    fn check(self, runner: &mut Runner) -> anyhow::Result<PassChecks> {
        Ok(match self {
            Self::Primitive(Same(run), primitive, count) => {
                run.sweep.check_primitive(runner, primitive, count)?
            }
            Self::Tree(Same(tree)) => match tree.case.builder() {
                Some(Builder::Gpu(gpu, edits)) => {
                    passes::check_build(runner, gpu, edits, &tree.case.instances)?.1
                }
                _ => PassChecks::default(),
            },
        })
    }
}

/// Writes a fixture under the first name of the form `shrunk-3.case.json` that is free.
fn save_in(folder: &Path, fixture: &Fixture) -> anyhow::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut paths =
        (1..=u32::MAX).map(|number| folder.join(format!("shrunk-{number}{FIXTURE_SUFFIX}")));
    let path = paths.find(|path| !path.exists()).context("the folder is full")?;
    fixture.save(&path)?;
    Ok(path)
}
