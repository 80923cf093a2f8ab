//! Other builders' own buffers get the verdicts of an independent reader.

use std::io::Write;
use std::path::Path;

use tlascope::case::{Input, Source};
use tlascope::formats::{Buffers, LayoutScript, PRESETS, read_bytes};
use tlascope::oracle::{Kind, Strictness, Survey, claimed_instances, lost_root};

use crate::families::{FOREIGN, explained, kinds};

#[derive(serde::Deserialize)]
struct About {
    preset: String,
    primitives: usize,
    primitive_references: usize,
    has_real_defect: bool,
}

fn decode(folder: &Path, preset: &str) -> Survey {
    let preset = PRESETS.iter().find(|it| it.name == preset).unwrap();
    let layout = LayoutScript::compile(preset.name, preset.text).unwrap();
    let names = layout.buffer_names().iter().cloned().chain(["nodes".into()]);
    let read = |name: &str| read_bytes(&folder.join(format!("{name}.bin"))).unwrap();
    let buffers = Buffers::from_iter(names.map(|name| (name.clone(), read(&name))));
    Survey::of(layout.decode(&buffers).unwrap())
}

#[test]
fn each_real_dump_passes_unless_it_is_defective() {
    let dumps = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/dumps");
    let Ok(entries) = dumps.read_dir() else {
        // The test harness captures `eprintln!`, but not this.
        return writeln!(std::io::stderr(), "SKIPPED: there is no {}", dumps.display()).unwrap();
    };
    let folders = Vec::from_iter(entries.map(|it| it.unwrap().path()).filter(|it| it.is_dir()));
    assert!(folders.len() >= 20);
    for folder in folders {
        let about = std::fs::read(folder.join("about.json")).unwrap();
        let about: About = serde_json::from_slice(&about).unwrap();
        let (tree, name) = (decode(&folder, &about.preset), folder.display());
        let input = Input::new(Source::File(folder.join("input.csv")), Default::default());
        let (table, claimed) = (&input.contents().unwrap().instances, claimed_instances(&tree));
        let has_splits = about.primitive_references > about.primitives;

        for strictness in [FOREIGN, Strictness::Splits] {
            let named = explained(&tree, table, strictness, false);
            let alone = explained(&tree, &claimed, strictness, true);
            if about.has_real_defect {
                let first = named.first_error().unwrap().kind;
                assert!(matches!(first, Kind::BoxTooSmall | Kind::WrongLeafBox), "{name}: {first}");
                assert!(named.counts().contains_key(&Kind::BoxTooSmall), "{name}");
                continue;
            }
            let expected = (has_splits && strictness == FOREIGN).then_some(Kind::SpatialSplits);
            assert_eq!(kinds(&named), expected.as_slice(), "{name}");
            assert_eq!(kinds(&alone), expected.as_slice(), "{name}");
        }
        assert_eq!(lost_root(&tree), None, "{name}");
    }
}
