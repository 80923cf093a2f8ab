//! Times `tlascope check` on a tree in each preset's format.
//!
//! `cargo bench --bench layouts [-- PROGRAM]`, where PROGRAM is another build to time.

#[path = "../tests/writer/mod.rs"]
mod writer;

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use tlascope::formats::{PRESETS, save_instances};
use tlascope::scene::Generator;

fn main() -> Result<()> {
    let other = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let program = other.as_deref().unwrap_or(env!("CARGO_BIN_EXE_tlascope"));
    for count in [100_000, 1_000_000] {
        let instances = Generator::Clusters.generate(count, 7);
        for name in PRESETS.iter().map(|preset| preset.name) {
            // Its indices have 16 bits, and count three to a triangle.
            if name == "three-mesh-bvh" {
                continue;
            }
            let folder = tempfile::tempdir()?;
            save_instances(&instances, &folder.path().join("boxes.csv"))?;
            for (array, bytes) in writer::write(name, instances.boxes()) {
                std::fs::write(folder.path().join(format!("{array}.bin")), bytes)?;
            }
            let seconds = |layout| {
                let mut check = Command::new(program);
                check.args(["check", "nodes.bin", "--layout", layout, "--against", "boxes.csv"]);
                let start = Instant::now();
                let output = check.current_dir(&folder).output()?;
                ensure!(output.status.success(), "{name} as {layout}: {output:?}");
                Ok(start.elapsed().as_secs_f64())
            };
            print!("{name:17} {count:7} instances: {:5.2} s", seconds(name)?);
            match count {
                100_000 => println!(", with auto {:5.2} s", seconds("auto")?),
                _ => println!(),
            }
        }
    }
    Ok(())
}
