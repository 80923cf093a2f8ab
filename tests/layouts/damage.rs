//! Damaged bytes give unreadable nodes and findings, and never an error, a panic or a hang.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use tlascope::case::{Builder, Built, Case, Comparison, Dump, Layout, Origin, Pairing, Report};
use tlascope::formats::PRESETS;
use tlascope::oracle::{Survey, claimed_instances};
use tlascope::scene::InstanceSet;

use crate::support::{boxes, buffers, decode, nodes, preset};
use crate::writer::write;

#[test]
fn each_kind_of_damage_has_its_clause() {
    let arrays = buffers(&[("nodes", &[u32::MAX, 1.5_f32.to_bits()])]);
    for (body, clause) in [
        ("leaf(n.u32(6))", "it needs 4 bytes at byte 6, past the end of the file, which has 8"),
        ("leaf(n.u32(n.i32(0)))", "at byte -1"),
        ("leaf(n.u32s(0, n.u32(0)))", "it needs 17179869180 bytes"),
        ("leaf(n.u32s(0, n.i32(0)))", "it has -1 as a count"),
        ("leaf(n.u64s(0, 1))", "as a payload"),
        ("leaf(0..n.u32(0))", "more than its bytes can hold"),
        ("inner([n.i32(0)])", "it has -1 as a link"),
        ("inner([n.f32(4)])", "it has 1.5 where a whole number belongs"),
        ("leaf(n.u64(0) * 16)", "line 1 of the layout fails on it"),
        ("leaf([1, 2][n.u8(0)])", "line 1 of the layout fails on it"),
        ("for k in 0..n.u32(0) { n.u8(0); } leaf(0)", "a loop of 4294967295 steps"),
        ("throw `its kind is ${n.u8(0)}`", "its kind is 255"),
    ] {
        let bvh = decode(&format!("const UNIT = 1; fn node(n) {{ {body} }}"), &arrays).expect(body);
        let problem = bvh.problem(bvh.root().unwrap()).expect(body);
        assert!(problem.contains(clause), "{body}: {problem}");
    }
}

#[test]
fn a_link_past_the_end_spoils_only_its_target_and_a_cycle_ends() {
    let text = "const STRIDE = 8; fn node(n) { inner([n.u32(0), n.u32(4)]) }";
    let bvh = decode(text, &buffers(&[("nodes", &[0, 99])])).unwrap();
    let root = bvh.root().unwrap();
    let &[back, far] = bvh.links(root) else { panic!("the root has two links") };
    assert_eq!((back, bvh.name(far)), (root, 99.into()));
    assert_eq!(bvh.problem(far), Some("it lies past the end of the file"));
}

#[test]
fn a_node_at_every_word_exhausts_the_links_and_is_not_blamed_on_the_preset() {
    // Each word links to an address of its own, all over the file, so the nodes overlap.
    let words = Vec::from_iter((0..60_000_u32).map(|word| word * 7919 % 60_000));
    let bvh = preset("jolt-mesh").decode(&buffers(&[("nodes", &words)])).unwrap();
    let mut problems = nodes(&bvh).filter_map(|node| bvh.problem(node));
    assert!(problems.any(|why| why.contains("more nodes than its bytes can hold")));
}

#[test]
fn spare_records_never_fail() {
    let text = "const STRIDE = 4;
        fn node(n) { switch n.u32(0) { 0 => leaf(7), 1 => n.nothing(), _ => { loop {} } } }";
    let bvh = decode(text, &buffers(&[("nodes", &[&[0, 1, 0][..], &[2; 500]].concat())])).unwrap();
    assert!(nodes(&bvh).filter(|&node| bvh.exists(node)).map(|node| node.0).eq([0, 2]));
}

#[test]
fn every_preset_survives_seeded_damage() {
    let truth = Arc::new(InstanceSet::new(boxes(40)));
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    for name in PRESETS.iter().map(|preset| preset.name) {
        let (layout, sound) = (preset(name), write(name, &boxes(40)));
        let mut broken_trees = 0;
        for round in 0..100 {
            let mut arrays = sound.clone();
            let victim = arrays.values_mut().nth(round / 5 % sound.len()).unwrap();
            let mut bytes = victim.to_vec();
            match round % 5 {
                0 => bytes.truncate(random.random_range(0..bytes.len())),
                1 => random.fill(&mut bytes[..]),
                2 => bytes.fill([0, 0xFF, 1, 0x80][round / 25]),
                _ => {
                    for _ in 0..random.random_range(1..12) {
                        let word = [u32::MAX, 1 << 31, random.random_range(0..64), random.random()];
                        let at = 4 * random.random_range(0..bytes.len() / 4);
                        bytes[at..][..4]
                            .copy_from_slice(&word[random.random_range(0..4)].to_le_bytes());
                    }
                }
            }
            *victim = bytes.into();

            let what = format!("{name}, round {round}");
            let size: usize = arrays.values().map(|bytes| bytes.len()).sum();
            assert!(layout.decode_first(&arrays, 8).expect(&what).node_count() <= 65, "{what}");
            let bvh = layout.decode(&arrays).expect(&what);
            assert!(bvh.node_count() <= 1025 + size / 2, "{what}");

            let dump = Dump::decode(Layout::Script(layout.clone()), &arrays).unwrap();
            let is_broken = !dump.tree.broken_links().is_empty();
            let own = Arc::new(claimed_instances(&dump.tree));
            let reports = [(&truth, false), (&own, true)].map(|(instances, are_leaves)| {
                let dump = dump.clone().with_leaves_as_instances(are_leaves);
                let mut case = Case::of_build(what.clone(), instances.clone(), Builder::ORACLE);
                (case.origin, case.criteria.splits) = (Origin::Dump(dump.clone()), round % 2 == 1);
                Report::of_built(&case, Built::Elsewhere(dump))
            });
            assert!(!is_broken || reports.iter().all(|report| !report.passed()), "{what}");
            let itself = Comparison::of([&reports[0]; 2], Pairing::ByLeafSet);
            assert_eq!(itself.diff.counts.differences(), 0, "{what}");
            assert!(Survey::of(reports[0].built().into_tlas()).broken_links().is_empty(), "{what}");
            broken_trees += usize::from(is_broken);
        }
        assert!(broken_trees > 0, "{name}");
    }
}
