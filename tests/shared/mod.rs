//! Test data that is not the project's to ship.

use std::io::Write;
use std::path::{Path, PathBuf};

/// A folder of the data that lies beside the project, or a notice that it is missing.
pub fn shared(name: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    if !folder.exists() {
        // The test harness captures `eprintln!`, but not this.
        writeln!(std::io::stderr(), "SKIPPED: there is no {}", folder.display()).unwrap();
    }
    folder.exists().then_some(folder)
}
