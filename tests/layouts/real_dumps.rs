//! Other builders' own buffers, against the figures of an independent reader.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use tlascope::case::{Input, Source};
use tlascope::formats::{Buffers, dump, read_bytes};
use tlascope::oracle::{Metrics, Strictness, Survey, judge};

use crate::support::{FIRST_AND_COUNT, preset};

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
        let layout = preset(&about.preset);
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

#[test]
fn the_key_value_form_says_which_real_trees_it_miscounts() {
    let (Some(dumps), Some(cases)) = (shared("dumps"), shared("cases")) else { return };
    for (path, is_miscounted) in [
        (dumps.join("tinybvh-bvh/nodes.bin"), true),
        (dumps.join("tinybvh-quick/nodes.bin"), true),
        (dumps.join("tinybvh-sbvh/nodes.bin"), true),
        (dumps.join("tinybvh-tlas/nodes.bin"), true),
        (cases.join("leaf-index-array/two-a-leaf.bin"), true),
        (cases.join("leaf-index-array/lost.bin"), true),
        (cases.join("leaf-index-array/one-a-leaf.bin"), false),
    ] {
        let (_, warning) = dump::read(&path, &FIRST_AND_COUNT.parse().unwrap()).unwrap();
        assert_eq!(warning.is_some(), is_miscounted, "{}", path.display());
    }
}

#[test]
fn a_real_tree_with_relative_links_passes() {
    let Some(case) = shared("cases/relative-children") else { return };
    let layout = "header=0,root=0,stride=36,left=0,right=4,payload=8,min=12,max=24,leaf=0:0,\
                  links=relative";
    let tree = Survey::of(dump::read(&case.join("tree.bin"), &layout.parse().unwrap()).unwrap().0);
    let truth = Input::new(Source::File(case.join("boxes.csv")), Default::default());
    let verdict = judge(&tree, &truth.contents().unwrap().instances, Strictness::Exact);
    assert_eq!((verdict.first_error(), tree.leaves().len()), (None, 8));
}
