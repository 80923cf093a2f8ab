use std::sync::Arc;

use proptest::prelude::*;
use tlascope::case::{Dump, LayoutChoice, SourceOptions};
use tlascope::formats::NodeLayout;
use tlascope::oracle::{Strictness, Survey, judge, lbvh};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{NULL, Node, NodeIndex, Tlas};

use crate::files::{assert_refused, instances_of, load, load_with};
use crate::saving::seeded;

struct Opened {
    tree: Arc<Survey>,
    instances: InstanceSet,
}

fn open(name: &str, bytes: &[u8], options: &SourceOptions) -> Opened {
    let contents = load_with(name, bytes, options).unwrap();
    let Dump { tree, .. } = contents.dump().unwrap().clone();
    Opened { tree, instances: instances_of(contents) }
}

fn open_words(words: &[u32], description: &str) -> Opened {
    let layout: NodeLayout = description.parse().unwrap();
    assert_eq!(layout.to_string().parse(), Ok(layout));
    let options = SourceOptions { layout: Some(LayoutChoice::Keys(layout)), ..Default::default() };
    open("a.bvh", bytemuck::cast_slice(words), &options)
}

fn is_sound(dump: &Opened) -> bool {
    let survey = &dump.tree;
    judge(survey, &dump.instances, Strictness::Exact).first_error().is_none()
}

/// The words of every node, as `store` arranges them.
fn stored<const N: usize>(tlas: &Tlas, store: impl Fn([u32; 6], &Node) -> [u32; N]) -> Vec<u32> {
    tlas.nodes.iter().flat_map(|node| store(node.bounds.to_bits(), node)).collect()
}

#[test]
fn a_dump_gives_back_the_instances_whatever_its_spare_capacity() {
    let set = Generator::City.generate(50, 1).with_ids((100..150).collect()).unwrap();
    let bytes = [lbvh::build(&set).to_bytes(), vec![0xFF; 70]].concat();
    let dump = open("a.TLAS", &bytes, &SourceOptions::default());
    assert_eq!(dump.instances, set);
    assert!(is_sound(&dump));
}

#[test]
fn against_names_the_true_instances() {
    let bytes = lbvh::build(&Generator::Grid.generate(8, 1)).to_bytes();
    let against = |text: &str| SourceOptions { against: text.parse().ok(), ..Default::default() };
    assert!(is_sound(&open("a.tlas", &bytes, &against("gen:grid,n=8"))));
    assert!(!is_sound(&open("a.tlas", &bytes, &against("gen:grid,n=9"))));
    assert_refused(load_with("a.tlas", &bytes, &against("gone.csv")), "--against gone.csv");
}

#[test]
fn a_repeated_payload_is_a_finding_and_no_refusal() {
    let mut tlas = lbvh::build(&Generator::Identical.generate(2, 1));
    tlas.nodes[2].child_2 = 0;
    assert!(!is_sound(&open("a.tlas", &tlas.to_bytes(), &SourceOptions::default())));
    assert_refused(load("a.tlas", [0; 3]), "3 bytes are too few");
}

#[test]
fn foreign_layouts_are_translated_node_for_node() {
    // Root 0 has the children 1 and 2, and node 2 has 3 and 4, which suits either kind of adjacency.
    let leaves = Generator::Uniform.generate(3, 1).table();
    let join = |a: &Node, b: &Node, left| {
        Node::internal(a.bounds.union(&b.bounds), [left, left + 1].map(NodeIndex))
    };
    let inner = join(&leaves[1], &leaves[2], 3);
    let nodes = vec![join(&leaves[0], &inner, 1), leaves[0], inner, leaves[1], leaves[2]];
    let tlas = Tlas { root: Some(NodeIndex(0)), nodes };

    let first_and_count = stored(&tlas, |[a, b, c, x, y, z], node| {
        [a, b, c, node.payload().unwrap_or(node.child_1), x, y, z, node.payload().is_some().into()]
    });
    let description = "header=0,root=0,max=16,left=12,right=adjacent,payload=12,leaf=28:nonzero";
    assert_eq!(
        open_words(&first_and_count, description).tree.bvh().as_tlas().unwrap().as_ref(),
        &tlas
    );

    let flagged = stored(&tlas, |[a, b, c, x, y, z], node| {
        [node.payload().map_or(node.child_2 << 1, |payload| payload << 1 | 1), a, b, c, x, y, z]
    });
    let description = "header=8, stride=28, root=word:4, min=4, max=16, left=adjacent, \
                       right=0/0xfffffffe, payload=0/0xfffffffe, leaf=0/1:1";
    let dump = open_words(&[&[99, 0], &flagged[..]].concat(), description);
    assert_eq!(
        (dump.tree.bvh().as_tlas().unwrap().as_ref(), dump.tree.bvh().byte_place(NodeIndex(2)).1),
        (&tlas, 64)
    );
}

#[test]
fn leaves_may_be_known_by_their_place_alone() {
    let tlas = lbvh::build(&Generator::Uniform.generate(9, 1));
    let mut words = stored(&tlas, |[a, b, c, x, y, z], node| {
        [a, b, c, x, y, z, node.children().map_or(0, |[left, _]| left.0), node.child_2]
    });
    let description = "header=0,root=0,leaf=upper-half";
    assert_eq!(open_words(&words, description).tree.bvh().as_tlas().unwrap().as_ref(), &tlas);
    words[6] = NULL;
    assert!(!is_sound(&open_words(&words, description)));
}

#[test]
fn a_bad_description_names_its_bad_part() {
    for (description, cause) in [
        ("stride=16", "max takes 12 bytes from 12, past the stride of 16"),
        ("header=0", "add root=INDEX"),
        ("colour=3", "in \"colour=3\": the keys are"),
        ("left=x", "write OFFSET, OFFSET/MASK or adjacent"),
        ("left=24/0", "write OFFSET"),
        ("leaf=24/0x80000000:0x80000000", "are never 0x80000000"),
    ] {
        assert_refused(description.parse::<NodeLayout>(), cause);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_bytes_open_as_they_are_and_pass_only_as_a_tree(
        words in prop::collection::vec(prop_oneof![4 => 0..6_u32, 2 => Just(NULL), 1 => any::<u32>()], 1..80),
    ) {
        let bytes: &[u8] = bytemuck::cast_slice(&words);
        let dump = open("a.tlas", bytes, &SourceOptions::default());
        prop_assert_eq!(dump.tree.bvh().as_tlas().unwrap().to_bytes(), Tlas::from_bytes(bytes).unwrap().to_bytes());
        if is_sound(&dump) {
            let reached = dump.tree.order().len();
            prop_assert_eq!(reached, (2 * dump.instances.len()).saturating_sub(1));
        }
    }
}
