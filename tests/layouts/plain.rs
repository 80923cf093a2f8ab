//! The `key=value` form: relative links, and leaves that it would miscount.

use tlascope::formats::{NodeLayout, dump};

use crate::support::{FIRST_AND_COUNT, assert_same, boxes};
use crate::writer::{Tree, breadth_first, encode, write};

fn warning(bytes: &[u8], description: &str) -> Option<String> {
    dump::decode(bytes, &description.parse().unwrap()).unwrap().1
}

#[test]
fn links_may_count_from_their_node_in_either_direction() {
    let tree = Tree::over(&boxes(9), 2, 1);
    let nodes = breadth_first(&tree).into_iter().zip(0_u32..).map(|((node, links), index)| {
        let tail = match links[..] {
            [left, right] => [index.wrapping_sub(left), index.wrapping_sub(right)],
            _ => [0, node.rows[0]],
        };
        [&node.bounds.to_bits()[..], &tail].concat()
    });
    let words = Vec::from_iter(Vec::from_iter(nodes).into_iter().rev().flatten());
    let layout: NodeLayout = "header=0,root=last,leaf=24:0,links=relative".parse().unwrap();
    assert_eq!(layout.to_string().parse(), Ok(layout));
    let (bvh, warning) = dump::decode(bytemuck::cast_slice(&words), &layout).unwrap();
    assert_same(&bvh, &tree, "relative");
    assert_eq!((warning, bvh.byte_place(bvh.root().unwrap())), (None, (None, 16 * 32)));
}

#[test]
fn a_signed_offset_is_refused_with_the_key_that_works() {
    for description in ["right=+24", "left=+24/0xffff", "left=-1"] {
        assert!(description.parse::<NodeLayout>().unwrap_err().contains("links=relative"));
    }
}

#[test]
fn leaves_of_several_instances_are_noticed_wherever_their_count_is() {
    let flagged = "header=0,root=0,left=adjacent,right=24,links=relative,payload=24,\
                   leaf=28/0xffff0000:-1";
    for (preset, description) in [("tinybvh", FIRST_AND_COUNT), ("three-mesh-bvh", flagged)] {
        for count in [4, 7, 8, 500] {
            let text = warning(&write(preset, &boxes(count))["nodes"], description).unwrap();
            assert!(text.contains("count at byte 28") && text.contains("preset"), "{text}");
        }
    }
}

#[test]
fn a_flag_of_any_value_is_not_taken_for_a_count() {
    let sound = encode("tinybvh", &Tree::over(&boxes(30), 2, 1));
    for flag in [1, 2, 3, 0xFFFF, 1 << 31, u32::MAX] {
        for id_step in [1, 7] {
            let mut nodes: Vec<[u32; 8]> = bytemuck::pod_collect_to_vec(&sound["nodes"]);
            for leaf in nodes.iter_mut().filter(|node| node[7] != 0) {
                (leaf[3], leaf[7]) = (leaf[3] * id_step, flag);
            }
            assert_eq!(warning(bytemuck::cast_slice(&nodes), FIRST_AND_COUNT), None, "{flag}");
        }
    }
}
