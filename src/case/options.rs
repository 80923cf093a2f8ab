//! All the options that turn a source into a case.

use super::{Builder, Criteria, RunError, Settings, Source, SourceOptions, refuse};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct CaseOptions {
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub criteria: Criteria,
    #[command(flatten)]
    pub reading: SourceOptions,
}

impl CaseOptions {
    /// The options of each of several sources. One that is meant for dumps, or for builds, is kept
    /// from the other kind if some source takes it. If none does it stays, and opening refuses it.
    pub fn share(&self, sources: &[Source]) -> Vec<Self> {
        let dumps = sources.iter().filter(|source| source.is_dump(&self.reading)).count();
        let runs_program = self.settings.builder_cmd.is_some() && dumps < sources.len();
        let is_taken = runs_program || sources.iter().any(|it| self.reading.is_needed_by(it));
        let for_source = |source: &Source| {
            let mut own = Self { reading: self.reading.for_source(source, is_taken), ..self.clone() };
            if !source.is_dump(&self.reading) {
                own.reading.against.take_if(|_| dumps > 0);
            } else if dumps < sources.len() {
                (own.settings, own.criteria.repeat) = (Settings::default(), None);
            }
            own
        };
        sources.iter().map(for_source).collect()
    }

    /// The builder for scenes that no file gives, as in a sweep.
    pub fn builder(&self) -> Result<Builder, RunError> {
        ensure_no_against(&self.reading)?;
        self.settings.builder(None, &self.reading)
    }
}

pub(super) fn ensure_no_against(reading: &SourceOptions) -> Result<(), RunError> {
    if reading.against.is_some() {
        refuse!("--against would not be used: it is for dumps, and no source is one");
    }
    Ok(())
}
