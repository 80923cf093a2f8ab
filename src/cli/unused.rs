//! Options that no source makes use of. Passing would claim that they had been tried.

use anyhow::{bail, ensure};

use crate::case::{Case, CaseOptions, Recipe, RunError};
use crate::gpu::{Pipeline, SourceKind, plans};
use crate::run::Runner;

/// What the options still wait for.
pub(super) struct Unused {
    build: bool,
    dump: bool,
    /// The edited files that every build so far has left out, or `None` before the first build.
    shaders: Option<Vec<String>>,
}

impl Unused {
    /// For a command that builds one source, be it a dump's instances.
    pub fn ensure_none_in(
        case: &Case,
        options: &CaseOptions,
        runner: &mut Runner,
    ) -> anyhow::Result<()> {
        let mut unused = Self { dump: false, ..Self::of(options) };
        unused.strike(case, runner)?;
        unused.ensure_none()
    }

    pub fn of(options: &CaseOptions) -> Self {
        Self {
            build: options.settings.brings_code() || options.criteria.repeat.is_some(),
            dump: options.reading.against.is_some(),
            shaders: options.settings.shaders.is_none().then(Vec::new),
        }
    }

    pub fn strike(&mut self, case: &Case, runner: &mut Runner) -> Result<(), RunError> {
        let Some(recipe) = case.recipe() else {
            self.dump = false;
            return Ok(());
        };
        self.strike_build(recipe, case.instances.live_rows().len() as u32, runner)
    }

    pub fn strike_build(
        &mut self,
        recipe: &Recipe,
        count: u32,
        runner: &mut Runner,
    ) -> Result<(), RunError> {
        self.build = false;
        let left_out = self.shaders.get_or_insert_with(|| recipe.shaders.keys().cloned().collect());
        // Only the fused builder chooses its kernels by N.
        if recipe.builder.pipeline() == Some(Pipeline::Fused) && !left_out.is_empty() {
            let plan =
                plans::build(Pipeline::Fused, SourceKind::Table, count, &runner.adapter()?.limits);
            left_out.retain(|file| !plan.shader_files().contains(file.as_str()));
        } else {
            left_out.clear();
        }
        Ok(())
    }

    pub fn ensure_none(&self) -> anyhow::Result<()> {
        ensure!(
            !self.build,
            "a dump is judged as it is, so --shaders, --fault, --builder-cmd and --repeat would not be used"
        );
        ensure!(!self.dump, "--against would not be used: it is for dumps, and no source is one");
        if let Some(file) = self.shaders.iter().flatten().next() {
            bail!("{file} is overridden, but the builder gpu does not use it at this N");
        }
        Ok(())
    }
}
