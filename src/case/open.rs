//! The one way from a source to a case, for the window and the command line alike.
//!
//! Its guards refuse what a run would leave unused, since a pass would claim that it had been tried.

use std::sync::Arc;

use super::options::ensure_no_against;
use super::{
    Builder, Built, Case, Criteria, Dump, Fixture, Input, Origin, RunError, Settings, Source,
    Stored, refuse,
};
use crate::gpu::DeviceLimits;

/// Which tree of a dump or a fixture is judged. A scene is always built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeChoice {
    /// A dump as it is, and a fresh build of a fixture where its builder is one of ours.
    Replay,
    /// A fresh build of the instances.
    Rebuild,
    /// The tree in the file.
    Stored,
}

impl Case {
    /// A fixture brings settings and criteria, which the given ones override. `limits` is asked only
    /// for a GPU build.
    pub fn open(
        input: &Input,
        choice: TreeChoice,
        settings: &Settings,
        criteria: Criteria,
        mut limits: impl FnMut() -> Result<DeviceLimits, RunError>,
    ) -> Result<Self, RunError> {
        let Input { source, reading, .. } = input;
        if !source.is_dump(reading) {
            ensure_no_against(reading)?;
        }
        // A scene that is too large is not generated first.
        if let Source::Generator(spec) = source
            && let Builder::Gpu(gpu, _) = settings.builder(None, reading)?
        {
            gpu.ensure_room(spec.count, &limits()?)?;
        }

        let contents = input.contents()?;
        let reading = &contents.reading_for_program(reading);
        let build = |saved| settings.builder(saved, reading).map(Origin::Build);
        let origin = match (&contents.stored, choice) {
            (None, _) | (Some(Stored::Dump(_)), TreeChoice::Rebuild) => build(None)?,
            (Some(Stored::Dump(dump)), _) => Origin::Dump(dump.clone()),
            (Some(Stored::Fixture(fixture)), TreeChoice::Stored) => {
                Origin::Saved(Arc::clone(&fixture.run))
            }
            (Some(Stored::Fixture(fixture)), TreeChoice::Replay)
                if fixture.run.builder.is_none() && !settings.chooses_builder() =>
            {
                built_elsewhere(fixture)
            }
            (Some(Stored::Fixture(fixture)), _) => build(fixture.run.builder.as_ref())?,
        };

        let mut case = Self {
            source: source.to_string(),
            instances: Arc::clone(&contents.instances),
            origin,
            criteria,
            damage: None,
            has_stand_ins: false,
        };
        if let Some(Stored::Fixture(fixture)) = &contents.stored {
            case.criteria = criteria.over(fixture.criteria_for(case.builder()));
        }
        let dump = if let Origin::Dump(dump) = &case.origin { Some(dump) } else { contents.dump() };
        case.has_stand_ins = dump.is_some_and(|dump| dump.has_stand_ins(case.criteria.splits));
        let Some(builder) = case.builder() else {
            if settings.brings_code() || criteria.repeat.is_some() {
                refuse!(
                    "a dump is judged as it is, so --shaders, --fault, --builder-cmd and --repeat would not be used"
                );
            }
            return Ok(case);
        };
        if let Builder::Gpu(gpu, _) = builder {
            builder.ensure_edits_used(&[gpu.plan(case.live_count(), &limits()?)])?;
        }
        Ok(Self { damage: contents.damage(case.criteria.splits), ..case })
    }
}

/// A tree that cannot be built again is judged as a dump. Of a program that gave none, there is only
/// the record.
fn built_elsewhere(Fixture { run, .. }: &Fixture) -> Origin {
    let dump = match run.tree.clone().filter(|_| !run.build_failed()) {
        Some(Built::Ours(tlas)) => Dump::ours(tlas),
        Some(Built::Elsewhere(dump)) => dump,
        None => return Origin::Saved(Arc::clone(run)),
    };
    Origin::Dump(dump.with_leaves_as_instances(run.instances_are_leaves))
}
