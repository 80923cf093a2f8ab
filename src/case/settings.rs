//! How the user asks for a build.

use std::path::PathBuf;

use super::error::refuse;

use super::source::SourceOptions;
use super::{Builder, Fault, Recipe, RunError, shaders};
use crate::run::ExternalBuilder;

/// The choices for one side, as the command line and the window make them.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Building")]
pub struct Settings {
    /// Who builds the tree [default: gpu, or the one that uses the overridden shaders].
    #[arg(long, value_name = "NAME")]
    pub builder: Option<Builder>,
    /// Use this folder's WGSL files in place of the built-in ones of the same name.
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
    /// Plant a fault specimen in the staged shaders.
    #[arg(long, value_name = "NAME")]
    pub fault: Option<Fault>,
    /// Compile your shaders without forced loop bounding, which costs time and can hide a race.
    #[arg(long)]
    pub unbounded_loops: bool,
    /// Replay a fixture without its own shaders and fault.
    #[arg(long, conflicts_with_all = ["shaders", "fault"])]
    pub built_in_shaders: bool,
    /// Build with this program, run as `PROGRAM INPUT.csv OUTPUT.tlas` with no shell.
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["builder", "shaders", "fault"])]
    pub builder_cmd: Option<String>,
}

impl Settings {
    /// Reads the shader folder and settles on a builder.
    pub fn recipe(&self, reading: &SourceOptions) -> Result<Recipe, RunError> {
        self.over(None, reading)
    }

    /// Whether anything here calls for a build.
    pub(crate) fn chooses_builder(&self) -> bool {
        self.builder.is_some() || self.built_in_shaders || self.brings_code()
    }

    /// Whether the user wants code tried that is not built in.
    pub(crate) fn brings_code(&self) -> bool {
        self.names_shaders() || self.builder_cmd.is_some()
    }

    fn names_shaders(&self) -> bool {
        self.shaders.is_some() || self.fault.is_some()
    }

    /// As [`Settings::recipe`], starting from a fixture's. Its shaders and fault go together, and
    /// stay unless these settings name others or another builder.
    pub(crate) fn over(
        &self,
        stored: Option<&Recipe>,
        reading: &SourceOptions,
    ) -> Result<Recipe, RunError> {
        if let Some(command) = self.builder_cmd.clone() {
            let program = ExternalBuilder { command, layout: reading.layout.unwrap_or_default() };
            return Ok(Recipe { external: Some(program), ..Recipe::of(Builder::External) });
        }
        let stored = stored.filter(|stored| stored.builder != Builder::External);
        let folder = self.shaders.as_deref().map(shaders::read).transpose()?;
        let mut recipe = Recipe {
            builder: self.builder.or(stored.map(|stored| stored.builder)).unwrap_or_default(),
            fault: self.fault,
            shaders: folder.iter().flat_map(shaders::edited).collect(),
            unbounded_loops: self.unbounded_loops
                || stored.is_some_and(|stored| stored.unbounded_loops),
            external: None,
        };
        if let Some(stored) = stored.filter(|stored| stored.builder == recipe.builder)
            && !(self.names_shaders() || self.built_in_shaders)
        {
            (recipe.fault, recipe.shaders) = (stored.fault, stored.shaders.clone());
        }

        // Unedited files select a builder too, as long as it reads one of them.
        let reads_folder = |builder| {
            folder
                .as_ref()
                .is_none_or(|files| files.keys().any(|file| shaders::is_used_by(builder, file)))
        };
        if self.builder.is_none() && self.names_shaders() {
            let candidates = stored.map(|stored| stored.builder).into_iter();
            let mut candidates = candidates.chain([Builder::GpuStaged, Builder::Gpu]);
            let fits =
                |&builder: &Builder| recipe.unused_by(builder).is_none() && reads_folder(builder);
            recipe.builder = candidates.find(fits).unwrap_or(Builder::GpuStaged);
        }

        let builder = recipe.builder;
        if let Some(fault) = recipe.fault.filter(|_| builder != Builder::GpuStaged) {
            refuse!(
                "the fault {fault} is in the shaders of gpu-staged, which {builder} does not use"
            );
        }
        if let Some(file) = recipe.unused_by(builder) {
            refuse!("{file} is overridden, but the builder {builder} does not use it");
        }
        if !reads_folder(builder) {
            refuse!("the builder {builder} uses none of the files that --shaders names");
        }
        Ok(recipe)
    }
}
