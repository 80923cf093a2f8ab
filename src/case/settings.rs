//! How the user asks for a build.

use std::path::PathBuf;

use super::{Builder, Fault, Program, RunError, ShaderEdits, SourceOptions, refuse, shader_folder};

/// The choices for one side, as the command line and the window make them.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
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
    /// Compile your shaders without the loop budget, which costs time and can hide a race. An
    /// endless loop then hangs the GPU.
    #[arg(long)]
    pub unbounded_loops: bool,
    /// Replay a fixture without its own shaders and fault.
    #[arg(long, conflicts_with_all = ["shaders", "fault"])]
    pub built_in_shaders: bool,
    /// Build with this program, run as `PROGRAM INPUT.csv OUTPUT.tlas` with no shell. It writes
    /// any further array of its --layout as NAME.bin beside OUTPUT.
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["builder", "shaders", "fault"])]
    pub builder_cmd: Option<String>,
}

impl Settings {
    /// This builder as it ships, whatever a fixture brings.
    pub fn of(builder: Builder) -> Self {
        Self { builder: Some(builder), built_in_shaders: true, ..Self::default() }
    }

    /// Whether anything here calls for a build.
    pub fn chooses_builder(&self) -> bool {
        self.builder.is_some() || self.built_in_shaders || self.brings_code()
    }

    /// Whether the user wants code tried that is not built in.
    pub fn brings_code(&self) -> bool {
        self.names_shaders() || self.builder_cmd.is_some()
    }

    fn names_shaders(&self) -> bool {
        self.shaders.is_some() || self.fault.is_some()
    }

    /// Reads the shader folder and settles on a builder. A fixture's `saved` one stays, with its
    /// shaders and its fault, unless these settings name others or another builder.
    pub fn builder(
        &self,
        saved: Option<&Builder>,
        reading: &SourceOptions,
    ) -> Result<Builder, RunError> {
        if let Some(command) = self.builder_cmd.clone() {
            let layout = reading.layout.clone().unwrap_or_default();
            // A broken layout is no fault of the program's.
            if layout.load()?.is_none() {
                refuse!(
                    "a program's small trees fit many layouts, so --layout auto would blame it in \
                     error; let `check` find the layout of one dump, and name that"
                );
            }
            return Ok(Builder::Program(Program { command, layout }));
        }
        let saved_base =
            saved.map(|saved| saved.clone().with_edits(ShaderEdits::NONE)).transpose()?;
        let (base, edits) = if self.names_shaders() {
            self.own_shaders(saved_base)?
        } else {
            let base = self.builder.clone().or(saved_base.clone()).unwrap_or_default();
            let is_kept = saved_base.as_ref() == Some(&base) && !self.built_in_shaders;
            let edits =
                saved.filter(|_| is_kept).and_then(Builder::edits).cloned().unwrap_or_default();
            if let Some(file) = edits.files.keys().find(|it| shader_folder::built_in(it).is_none())
            {
                refuse!("the fixture overrides {file}, which no built-in shader is named any more");
            }
            (base, edits)
        };
        base.with_edits(ShaderEdits { unbounded_loops: self.unbounded_loops, ..edits })
    }

    /// Unless a builder is named, it is the first of those that use the most edited files.
    fn own_shaders(&self, saved: Option<Builder>) -> Result<(Builder, ShaderEdits), RunError> {
        let folder =
            self.shaders.as_deref().map(shader_folder::read).transpose()?.unwrap_or_default();
        let edits = ShaderEdits {
            files: shader_folder::edited(&folder).collect(),
            fault: self.fault,
            ..ShaderEdits::NONE
        };
        // Unedited files select a builder too, as long as it reads one of them.
        let reads_folder = |builder: &Builder| folder.keys().any(|file| builder.may_use(file));
        let misfit = |builder: &Builder| {
            let unused = edits.files.keys().filter(|file| !builder.may_use(file)).count();
            (unused, !reads_folder(builder))
        };
        let others =
            saved.into_iter().chain([Builder::GPU_STAGED]).chain(Builder::BUILT_IN.to_vec());
        let best = || others.filter(Builder::is_gpu).min_by_key(misfit).unwrap_or_default();
        let specimens = self.fault.map(|_| Builder::GPU_STAGED);
        let base = self.builder.clone().or(specimens).unwrap_or_else(best);
        if self.shaders.is_some() && edits.files.is_empty() && !reads_folder(&base) {
            refuse!("the builder {base} uses none of the files that --shaders names");
        }
        Ok((base, edits))
    }
}
