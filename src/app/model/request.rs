//! What the user has asked to see.

use std::path::{Path, PathBuf};

use super::TreeImport;
use super::scene::{Scene, SceneKey};
use crate::app::format;
use crate::app::preferences::Tab;
use crate::app::side::Side;
use crate::case::{
    Builder, CaseOptions, Criteria, LayoutChoice, Settings, Source, SourceOptions, Stored,
};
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
    /// That dump's layout, where it is not side A's.
    #[arg(long, value_name = "LAYOUT", requires = "versus_dump")]
    pub versus_layout: Option<LayoutChoice>,
    /// How side A is built, and how both sides are read and judged.
    #[command(flatten)]
    pub options: CaseOptions,
    /// Which device builds.
    #[command(flatten)]
    pub device: RunnerOptions,
    /// Where shrunk cases are kept. Without it, they go when the window does.
    #[arg(skip)]
    pub shrunk_folder: Option<PathBuf>,
}

/// Where one side's tree comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum SideRequest {
    /// Settings that choose no builder replay the open fixture.
    Build(Settings),
    /// The tree in the open dump or fixture.
    Stored,
    /// A dump of its own, read as the scene is unless it has its own options.
    Dump(PathBuf, Option<Box<SourceOptions>>),
}

impl From<Builder> for SideRequest {
    fn from(builder: Builder) -> Self {
        Self::Build(Settings::of(builder))
    }
}

impl SideRequest {
    pub fn settings(&self) -> Option<&Settings> {
        match self {
            Self::Build(settings) => Some(settings),
            Self::Stored | Self::Dump(..) => None,
        }
    }

    pub fn needs_gpu(&self) -> bool {
        self.settings().is_some_and(|it| {
            it.chooses_builder()
                && it.builder_cmd.is_none()
                && it.builder.as_ref().is_none_or(Builder::is_gpu)
        })
    }

    /// Whether it builds with the user's shaders or program.
    pub fn is_users_own(&self) -> bool {
        self.settings().is_some_and(|it| it.shaders.is_some() || it.builder_cmd.is_some())
    }

    pub fn name(&self) -> String {
        match self {
            Self::Build(Settings { fault: Some(fault), .. }) => format!("⚠ {fault}"),
            Self::Build(Settings { shaders: Some(folder), .. }) => {
                format!("Shaders in {}", format::file_name(folder))
            }
            Self::Build(Settings { builder_cmd: Some(_), .. }) => "Your program".into(),
            Self::Build(Settings { builder: Some(builder), .. }) => format::described(builder).0,
            Self::Build(_) => "Replay".into(),
            Self::Stored => "Stored tree".into(),
            Self::Dump(path, _) => format::file_name(path),
        }
    }
}

pub struct Request {
    pub scene: SceneKey,
    pub criteria: Criteria,
    /// The import dialog's fields, while it is open.
    pub import: Option<TreeImport>,
    /// What was typed there before it was closed.
    pub(super) import_aside: Option<TreeImport>,
    /// The tab on show and the side in focus. Costly work waits until someone looks.
    pub watched: Option<(Tab, Side)>,
    sides: [SideRequest; 2],
    /// The builder that the user chose last for each side. It comes back after a stored tree.
    chosen: [Option<Settings>; 2],
    /// The user's shaders or program, which stay on offer after another builder is chosen.
    own: Option<SideRequest>,
    /// The side whose builder goes on into the fixture that is being opened.
    pub(super) carried: Option<Side>,
    /// What the command line said, until the user asks for something else. So long, an option that
    /// would not be used is refused, as by `check`.
    pub(super) as_launched: Option<Settings>,
}

impl Request {
    pub fn side(&self, side: Side) -> &SideRequest {
        &self.sides[side]
    }

    pub fn users_own(&self) -> Option<&SideRequest> {
        self.own.as_ref()
    }

    pub fn put_import_aside(&mut self) {
        if let Some(import) = self.import.take() {
            self.import_aside = Some(import).filter(|import| import.is_edited);
        }
    }

    /// The layout files in use.
    pub fn layout_files(&self) -> impl Iterator<Item = &Path> {
        let own = self.sides.iter().filter_map(|side| match side {
            SideRequest::Dump(_, reading) => reading.as_deref(),
            _ => None,
        });
        own.chain([&self.scene.reading]).filter_map(|reading| reading.layout.as_ref()?.file())
    }

    /// Takes the user's choice for a side.
    pub fn configure(&mut self, side: Side, request: SideRequest) {
        let names_builder = |it: &&Settings| it.builder.is_some() || it.brings_code();
        if let Some(settings) = request.settings().filter(names_builder) {
            self.chosen[side] = Some(settings.clone());
        }
        if request.is_users_own() {
            self.own = Some(request.clone());
        }
        (self.sides[side], self.as_launched) = (request, None);
    }

    /// Puts another builder in the place of one that cannot run, without taking that for a choice.
    pub(super) fn substitute(&mut self, side: Side, builder: Builder) {
        self.sides[side] = builder.into();
    }

    /// Gives each side its tree in a new scene. A tree that came with the scene goes on side A,
    /// beside the builder that it is best compared with. A side keeps the builder that the user chose.
    pub(super) fn assign_sides(&mut self, scene: &Scene) {
        let chosen = |side: Side| self.chosen[side].clone().map(SideRequest::Build);
        let is_asked = |it: &Settings| *it != Settings::default() || self.criteria.repeat.is_some();
        let launched = self.as_launched.clone().filter(is_asked).map(SideRequest::Build);
        let (a, usual_b) = match scene.stored {
            None => (chosen(Side::A).unwrap_or(Builder::GPU.into()), Builder::LEGACY.into()),
            Some(Stored::Dump(_)) => {
                (SideRequest::Stored, launched.and(chosen(Side::A)).unwrap_or(Builder::GPU.into()))
            }
            Some(Stored::Fixture(_)) => {
                (launched.unwrap_or(SideRequest::Stored), Builder::ORACLE.into())
            }
        };
        let mut sides = [a, chosen(Side::B).unwrap_or(usual_b)];
        // A dump is of one scene, so it stays only beside another dump, which may be a later frame.
        let keeps_dump =
            self.as_launched.is_some() || matches!(scene.stored, Some(Stored::Dump(_)));
        let dump = matches!(self.sides[Side::B], SideRequest::Dump(..)) && keeps_dump;
        let carried = self.carried.take().filter(|_| scene.is_fixture());
        for side in carried.into_iter().chain(dump.then_some(Side::B)) {
            sides[side] = self.sides[side].clone();
        }
        self.sides = sides;
    }

    /// The settings and criteria that a side's case is opened with.
    pub(super) fn options(&self, side: Side) -> (Settings, Criteria) {
        let is_unused = |it: &Settings| !self.sides.contains(&SideRequest::Build(it.clone()));
        let launched = self.as_launched.clone().filter(|_| side == Side::A);
        let own = self.sides[side].settings().cloned();
        // The command line's hunt is of side A. On B it would rebuild the legacy tree as often.
        let is_hunted = side == Side::A && (own.is_some() || launched.is_some());
        let repeat = self.criteria.repeat.filter(|_| is_hunted);
        (
            own.or(launched.filter(is_unused)).unwrap_or_default(),
            Criteria { repeat, ..self.criteria },
        )
    }

    /// Whether `--against` must be of use to the scene itself.
    pub(super) fn is_strict(&self) -> bool {
        self.as_launched.is_some() && !matches!(self.sides[Side::B], SideRequest::Dump(..))
    }
}

impl From<&Launch> for Request {
    fn from(Launch { source, versus, versus_dump, versus_layout, options, .. }: &Launch) -> Self {
        let (reading, settings) = (options.reading.clone(), options.settings.clone());
        let scene = source.clone().unwrap_or_default();
        let of_b =
            |layout| Box::new(SourceOptions { layout: Some(layout), ..reading.without_layout() });
        let dump_b =
            versus_dump.clone().map(|it| SideRequest::Dump(it, versus_layout.clone().map(of_b)));
        let shares_layout =
            versus_dump.clone().filter(|_| versus_layout.is_none()).map(Source::File);
        let layout_is_taken = shares_layout.is_some_and(|dump| reading.is_needed_by(&dump));
        let mut request = Self {
            scene: SceneKey {
                source: scene,
                reading,
                layout_is_taken,
                revision: 0,
                first_rows: None,
            },
            // The window runs the gate itself, between its two sides.
            criteria: Criteria { rays: None, ..options.criteria },
            import: None,
            import_aside: None,
            watched: None,
            sides: [Builder::GPU.into(), Builder::LEGACY.into()],
            chosen: [None, None],
            own: None,
            carried: None,
            as_launched: None,
        };
        if settings.builder.is_some() || settings.brings_code() {
            request.configure(Side::A, SideRequest::Build(settings.clone()));
        }
        if let Some(b) = dump_b.or(versus.clone().map(Into::into)) {
            request.configure(Side::B, b);
        }
        // With no source, the import options are meant for a file that is yet to be opened.
        request.as_launched = Some(settings).filter(|_| source.is_some() || versus_dump.is_some());
        request
    }
}
