//! Options that no source makes use of. Passing would claim that they had been tried.

use anyhow::ensure;

use crate::app::{Case, CaseOptions};

/// What the options still wait for.
pub(super) struct Unused {
    build: bool,
    dump: bool,
}

impl Unused {
    pub fn of(options: &CaseOptions) -> Self {
        Self {
            build: options.settings.brings_code() || options.criteria.repeat.is_some(),
            dump: options.reading.against.is_some(),
        }
    }

    pub fn strike(&mut self, case: &Case) {
        self.build &= case.recipe().is_none();
        self.dump &= case.recipe().is_some();
    }

    pub fn ensure_none(&self) -> anyhow::Result<()> {
        ensure!(
            !self.build,
            "a dump is judged as it is, so --shaders, --fault, --builder-cmd and --repeat would not be used"
        );
        ensure!(!self.dump, "--against would not be used: it is for dumps, and no source is one");
        Ok(())
    }
}
