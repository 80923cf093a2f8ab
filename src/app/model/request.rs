//! What the user has asked to see.

use std::path::PathBuf;

use super::scene::{Scene, SceneKey, Stored};
use crate::app::format;
use crate::app::preferences::Tab;
use crate::app::side::Side;
use crate::case::source::Source;
use crate::case::{Builder, CaseOptions, Criteria, Settings};
use crate::run::RunnerOptions;

/// What the window opens on.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Launch {
    /// What the window opens on.
    pub source: Option<Source>,
    /// Side B's builder [default: legacy, or gpu beside a dump, or oracle beside a fixture].
    #[arg(long, value_name = "NAME")]
    pub versus: Option<Builder>,
    /// Show this tree dump as side B.
    #[arg(long, value_name = "FILE", conflicts_with = "versus")]
    pub versus_dump: Option<PathBuf>,
    /// How side A is built, and how both sides are read and judged.
    #[command(flatten)]
    pub options: CaseOptions,
    /// Which device builds.
    #[command(flatten)]
    pub device: RunnerOptions,
}

/// Where one side's tree comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum SideRequest {
    Build(Settings),
    /// The tree in the open dump or fixture.
    Stored,
    /// A fresh build with the open fixture's settings, under these.
    Replay(Settings),
    /// A dump of its own, whatever scene is open.
    Dump(PathBuf),
}

impl From<Builder> for SideRequest {
    fn from(builder: Builder) -> Self {
        Self::Build(Settings { builder: Some(builder), ..Settings::default() })
    }
}

impl SideRequest {
    pub fn settings(&self) -> Option<&Settings> {
        match self {
            Self::Build(settings) | Self::Replay(settings) => Some(settings),
            Self::Stored | Self::Dump(_) => None,
        }
    }

    pub fn needs_gpu(&self) -> bool {
        matches!(self, Self::Build(Settings { builder, builder_cmd: None, .. }) if builder.is_none_or(Builder::is_gpu))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Build(Settings { fault: Some(fault), .. }) => format!("⚠ {fault}"),
            Self::Build(Settings { shaders: Some(folder), .. }) => {
                format!("Shaders in {}", format::file_name(folder))
            }
            Self::Build(Settings { builder_cmd: Some(_), .. }) => "Your program".into(),
            Self::Build(settings) => format::described(&settings.builder.unwrap_or_default()).0,
            Self::Stored => "Stored tree".into(),
            Self::Replay(_) => "Replay".into(),
            Self::Dump(path) => format::file_name(path),
        }
    }
}

pub struct Request {
    pub scene: SceneKey,
    pub criteria: Criteria,
    pub sides: [SideRequest; 2],
    /// The tab on show and the side in focus. Costly work waits until someone looks.
    pub watched: Option<(Tab, Side)>,
}

impl Request {
    /// Puts a tree that came with a new scene on side A, beside the builder that it is best compared
    /// with. What the command line chose for the first scene stays.
    pub fn suit(&mut self, scene: &Scene, last: Option<&Scene>) {
        let usual: [SideRequest; 2] = [Builder::default().into(), Builder::Legacy.into()];
        let [a, b] = &mut self.sides;
        let chosen = |side: &SideRequest, usual| last.is_none() && side != usual;
        let suited = match (&scene.stored, a.settings().filter(|_| chosen(a, &usual[0])).cloned()) {
            (Some(Stored::Fixture(_)), Some(settings)) => {
                [SideRequest::Replay(settings), Builder::Oracle.into()]
            }
            (Some(Stored::Fixture(_)), None) => [SideRequest::Stored, Builder::Oracle.into()],
            (Some(Stored::Dump(_)), Some(settings)) => {
                [SideRequest::Stored, SideRequest::Build(settings)]
            }
            (Some(Stored::Dump(_)), None) => [SideRequest::Stored, Builder::default().into()],
            (None, _) if last.is_some_and(|last| last.stored.is_some()) => usual.clone(),
            (None, _) => return,
        };
        let [suited_a, suited_b] = suited;
        *a = suited_a;
        if !(chosen(b, &usual[1]) || matches!(b, SideRequest::Dump(_))) {
            *b = suited_b;
        }
    }
}

impl From<&Launch> for Request {
    fn from(Launch { source, versus, versus_dump, options, .. }: &Launch) -> Self {
        let a = match &options.settings {
            settings if *settings == Settings::default() => Builder::default().into(),
            settings => SideRequest::Build(settings.clone()),
        };
        let b =
            versus_dump.clone().map_or(versus.unwrap_or(Builder::Legacy).into(), SideRequest::Dump);
        let (source, reading) = (source.clone().unwrap_or_default(), options.reading.clone());
        Self {
            scene: SceneKey { source, reading, revision: 0, first_rows: None },
            // The window runs the gate itself, between its two sides.
            criteria: Criteria { rays: None, ..options.criteria },
            sides: [a, b],
            watched: None,
        }
    }
}
