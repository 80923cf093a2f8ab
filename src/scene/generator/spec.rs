//! The `gen:NAME,n=100k,seed=7` syntax.

use std::fmt;
use std::str::FromStr;

use super::Generator;
use crate::scene::{InstanceSet, MAX_INSTANCES};

/// Everything that decides a generated scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct GeneratorSpec {
    /// The kind of scene.
    pub generator: Generator,
    /// The number of instances.
    pub count: u32,
    /// Chooses the random draws.
    pub seed: u64,
}

/// Why a text describes no generated scene.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpecError {
    /// No generator has the name.
    #[error("no generator is called `{0}`; there are {names}", names = Generator::ALL.map(Generator::name).join(", "))]
    UnknownGenerator(String),
    /// A setting is neither `n` nor `seed`.
    #[error("`{0}` is not a setting; write, for example, gen:uniform,n=100k,seed=7")]
    UnknownSetting(String),
    /// The count is not a whole number.
    #[error("`{0}` is not a number of instances; write, for example, 17, 100k or 1.5M")]
    BadCount(String),
    /// The count is past [`MAX_INSTANCES`].
    #[error("{0} instances are past the limit of {MAX_INSTANCES}")]
    TooMany(String),
    /// The seed is not a `u64`.
    #[error("`{0}` is not a seed; write a whole number from 0 to 2^64 - 1")]
    BadSeed(String),
}

impl GeneratorSpec {
    /// What sets a generator apart from a file name.
    pub const PREFIX: &str = "gen:";

    /// Makes the scene.
    pub fn generate(&self) -> InstanceSet {
        self.generator.generate(self.count, self.seed)
    }
}

impl Default for GeneratorSpec {
    fn default() -> Self {
        Self { generator: Generator::default(), count: 10_000, seed: 1 }
    }
}

impl FromStr for Generator {
    type Err = SpecError;

    fn from_str(name: &str) -> Result<Self, SpecError> {
        let found = Self::ALL.into_iter().find(|one| one.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| SpecError::UnknownGenerator(name.into()))
    }
}

impl FromStr for GeneratorSpec {
    type Err = SpecError;

    /// The prefix and both settings may be left out.
    fn from_str(text: &str) -> Result<Self, SpecError> {
        let mut parts = text.strip_prefix(Self::PREFIX).unwrap_or(text).split(',').map(str::trim);
        let mut spec = Self { generator: parts.next().unwrap_or("").parse()?, ..Self::default() };
        for setting in parts {
            match setting.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                Some(("n" | "N", count)) => spec.count = parse_count(count)?,
                Some(("seed", seed)) => {
                    spec.seed = seed.parse().map_err(|_| SpecError::BadSeed(seed.into()))?;
                }
                _ => return Err(SpecError::UnknownSetting(setting.into())),
            }
        }
        Ok(spec)
    }
}

impl fmt::Display for GeneratorSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, suffix) = match self.count {
            count @ 1.. if count % 1_000_000 == 0 => (count / 1_000_000, "M"),
            count @ 1.. if count % 1000 == 0 => (count / 1000, "k"),
            count => (count, ""),
        };
        write!(formatter, "{}{},n={count}{suffix},seed={}", Self::PREFIX, self.generator, self.seed)
    }
}

/// Reads a number of instances such as `17`, `100k`, `1.5M`, `1e6` or `10_000`.
pub fn parse_count(text: &str) -> Result<u32, SpecError> {
    // As an exponent the suffix is applied exactly: 1.001 × 1000 would not be whole.
    let number = text.replace(['_', ' '], "").replace(['k', 'K'], "e3").replace(['m', 'M'], "e6");
    match number.parse::<f64>() {
        Ok(count) if count > f64::from(MAX_INSTANCES) => Err(SpecError::TooMany(text.into())),
        Ok(count) if count >= 0.0 && count.fract() == 0.0 => Ok(count as u32),
        _ => Err(SpecError::BadCount(text.into())),
    }
}
