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
    /// How each of several sources is read. A `.tlas` file keeps its own format where the layout is
    /// of use to another source.
    pub fn readings(&self, sources: &[Source]) -> Vec<SourceOptions> {
        let takes_layout = |source: &Source| {
            self.reading.is_needed_by(source)
                || self.settings.builder_cmd.is_some() && !source.is_dump(&self.reading)
        };
        let is_taken = sources.iter().any(takes_layout);
        sources.iter().map(|source| self.reading.for_source(source, is_taken)).collect()
    }

    /// The options of each of several sources. One that is meant for dumps, or for builds, is kept
    /// from the other kind if some source takes it. If none does it stays, and opening refuses it.
    pub fn share(&self, sources: &[Source], readings: Vec<SourceOptions>) -> Vec<Self> {
        let are_dumps =
            Vec::from_iter(sources.iter().zip(&readings).map(|(it, how)| it.is_dump(how)));
        let for_source = |(reading, &is_dump): (SourceOptions, &bool)| {
            let mut own = Self { reading, ..self.clone() };
            if !is_dump {
                own.reading.against.take_if(|_| are_dumps.contains(&true));
            } else if are_dumps.contains(&false) {
                (own.settings, own.criteria.repeat) = (Settings::default(), None);
            }
            own
        };
        readings.into_iter().zip(&are_dumps).map(for_source).collect()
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
