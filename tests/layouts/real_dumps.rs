//! Other builders' own buffers, against the figures of an independent reader.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use tlascope::formats::{Buffers, LayoutScript, PRESETS, read_bytes};
use tlascope::oracle::{Metrics, Survey};

#[derive(serde::Deserialize)]
struct About {
    preset: String,
    node_count: usize,
    leaf_count: usize,
    primitives: usize,
    primitive_references: usize,
    largest_leaf: u32,
    max_children: u32,
    max_depth: u32,
    sah: f64,
}

/// A folder of the data that lies beside the project, or a notice that it is missing.
fn shared(name: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    if !folder.exists() {
        // The test harness captures `eprintln!`, but not this.
        writeln!(std::io::stderr(), "SKIPPED: there is no {}", folder.display()).unwrap();
    }
    folder.exists().then_some(folder)
}

#[test]
fn every_real_dump_gives_its_figures() {
    let Some(dumps) = shared("dumps") else { return };
    let folders = dumps.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let folders = Vec::from_iter(folders.filter(|path| path.is_dir()));
    assert!(folders.len() >= 20);
    for folder in folders {
        let about = std::fs::read(folder.join("about.json")).unwrap();
        let about: About = serde_json::from_slice(&about).unwrap();
        let preset = PRESETS.iter().find(|preset| preset.name == about.preset).unwrap();
        let layout = LayoutScript::compile(preset.name, preset.text).unwrap();
        let names = layout.buffer_names().iter().cloned().chain(["nodes".into()]);
        let read = |name: &str| read_bytes(&folder.join(format!("{name}.bin"))).unwrap();
        let buffers = Buffers::from_iter(names.map(|name| (name.clone(), read(&name))));

        let tree = Survey::of(layout.decode(&buffers).unwrap());
        let (metrics, name) = (Metrics::of(&tree), folder.display());
        assert!(tree.broken_links().is_empty(), "{name}");
        let payloads = Vec::from_iter(tree.leaves().iter().flat_map(|&leaf| tree.payloads(leaf)));
        let rows = BTreeSet::from_iter(payloads.iter().map(|&&row| row as usize));
        assert!(rows.into_iter().eq(0..about.primitives), "{name}");
        assert_eq!(
            [tree.order().len(), tree.leaves().len(), payloads.len()],
            [about.node_count, about.leaf_count, about.primitive_references],
            "{name}"
        );
        let [leaf, children] =
            [&metrics.leaf_sizes, &metrics.child_counts].map(|sizes| *sizes.keys().last().unwrap());
        assert_eq!(
            [leaf, children, metrics.max_depth()],
            [about.largest_leaf, about.max_children, about.max_depth],
            "{name}"
        );
        let sah = metrics.sah.unwrap();
        assert!((sah / about.sah - 1.0).abs() < 1e-9, "{name}: {sah} for {}", about.sah);
    }
}
