use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tlascope::case::Source;
use tlascope::formats::{save_instances, save_tree, write_atomically};
use tlascope::oracle::{Survey, lbvh};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::Node;

use crate::files::{assert_refused, instances_in, load, names};

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn saved(set: &InstanceSet, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    save_instances(set, &folder.path().join(name)).unwrap();
    std::fs::read(folder.path().join(name)).unwrap()
}

fn table_words(set: &InstanceSet) -> Vec<u32> {
    bytemuck::cast_slice::<Node, _>(&set.table()).to_vec()
}

/// Any bits, with many zeros, denormals, infinities and NaNs among them.
fn float_bits() -> impl Strategy<Value = u32> {
    let (masks, marks) = ([u32::MAX, 0x807F_FFFF, 1 << 31], [0, 0, 0x7F80_0000]);
    (any::<u32>(), 0..3_usize, 0..3_usize).prop_map(move |(bits, a, b)| bits & masks[a] | marks[b])
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn every_format_reads_back_to_the_same_bits(
        rows in prop::collection::vec(([(); 6].map(|()| float_bits()), "[-=+@'\"#,;\t\n a1é名]{0,6}"), 0..40),
        first_id: u32,
    ) {
        let plain = InstanceSet::new(rows.iter().map(|row| bytemuck::cast(row.0)).collect());
        prop_assert_eq!(table_words(&load("a.bin", saved(&plain, "a.bin")).unwrap()), table_words(&plain));

        let ids = plain.rows().map(|row| first_id.wrapping_sub(row.0)).collect();
        let named = plain.clone().with_names(rows.iter().map(|row| row.1.trim().into()).collect());
        for set in [plain, named.with_ids(ids).unwrap()] {
            for name in ["a.csv", "a.tsv", "a.json"] {
                let read = load(name, saved(&set, name)).unwrap();
                prop_assert_eq!(table_words(&read), table_words(&set), "{}", name);
                prop_assert_eq!(names(&read), names(&set), "{}", name);
            }
        }
    }
}

#[test]
fn a_name_never_becomes_a_formula() {
    let set = Generator::Grid.generate(1, 1).with_names(vec![" =1+1".into()]);
    assert!(saved(&set, "a.csv").ends_with(b",'=1+1\n"));
}

#[test]
fn raw_boxes_refuse_to_lose_ids() {
    let folder = tempfile::tempdir().unwrap();
    let set = Generator::Grid.generate(1, 1).with_ids(vec![5]).unwrap();
    assert_refused(
        save_instances(&set, &folder.path().join("a.bin")),
        "cannot hold the instances' ids",
    );
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    std::fs::write(&path, "old").unwrap();
    let result = write_atomically(&path, |out| {
        out.write_all(&[0; 100_000])?;
        Err(std::io::Error::other("the disk is full"))
    });
    assert_refused(result, "a.csv: the disk is full");
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_tree_is_saved_as_its_bytes_or_as_the_edges_of_its_boxes() {
    let folder = tempfile::tempdir().unwrap();
    let set = Generator::Grid.generate(4, 1);
    let [bytes, lines] = ["a.tlas", "a.obj"].map(|name| folder.path().join(name));
    save_tree(&Survey::of(lbvh::build(&set)), None, &bytes).unwrap();
    assert_eq!(instances_in(&Source::File(bytes)), Ok(set.clone()));

    save_tree(&Survey::of(lbvh::build(&set)), None, &lines).unwrap();
    let text = std::fs::read_to_string(lines).unwrap();
    let statements = |keyword| -> Vec<Vec<&str>> {
        text.lines()
            .filter_map(|line| Some(line.strip_prefix(keyword)?.split(' ').collect()))
            .collect()
    };
    let (vertices, edges) = (statements("v "), statements("l "));
    assert_eq!(statements("o ").concat(), ["depth_0", "depth_1", "depth_2"]);
    assert_eq!((vertices.len(), edges.len()), (7 * 8, 7 * 12));
    for edge in edges {
        let [from, to] = [0, 1].map(|end| &vertices[edge[end].parse::<usize>().unwrap() - 1]);
        assert_eq!(from.iter().zip(to).filter(|(a, b)| a != b).count(), 1, "{edge:?}");
    }
}

#[test]
fn a_long_list_is_written_in_order() {
    let (folder, set) = (tempfile::tempdir().unwrap(), Generator::Uniform.generate(70_000, 1));
    for name in ["a.csv", "a.json"] {
        let path = folder.path().join(name);
        save_instances(&set, &path).unwrap();
        assert!(instances_in(&Source::File(path)).unwrap() == set, "{name}");
    }
}
