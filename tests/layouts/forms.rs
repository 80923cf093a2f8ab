//! Ways of storing a tree that have no preset, and that the language must be able to say.

use glam::Vec3;
use tlascope::formats::Buffers;
use tlascope::tlas::{Aabb, NodeIndex};

use crate::support::{assert_same, boxes, buffers, decode, preset};
use crate::writer::{Tree, breadth_first, depth_first, size};

fn sample() -> Tree {
    Tree::over(&boxes(13), 2, 1)
}

/// Depth first, with the words that `store` makes of a node, its index and its links.
fn stored(tree: &Tree, store: impl Fn(&Tree, u32, &[u32]) -> Vec<u32>) -> Buffers {
    let nodes = depth_first(tree).into_iter().zip(0..);
    let words = nodes.flat_map(|((node, links), index)| store(node, index, &links));
    buffers(&[("nodes", &Vec::from_iter(words))])
}

/// Checks a layout whose nodes are a box in `corners`' form, then the links of our own format.
fn check_boxes(tree: &Tree, top: &str, read: &str, corners: impl Fn(&Aabb) -> Vec<u32>) {
    let arrays = stored(tree, |node, _, links| {
        let links = if node.is_leaf() { &[u32::MAX, node.rows[0]] } else { links };
        [links, &corners(&node.bounds)].concat()
    });
    let text = format!(
        "{top} fn node(n) {{
            let bounds = {read};
            if n.i32(0) < 0 {{ leaf(bounds, n.u32(4)) }} else {{ inner(bounds, [n.u32(0), n.u32(4)]) }}
        }}"
    );
    assert_same(&decode(&text, &arrays).unwrap(), tree, read);
}

fn words<T: bytemuck::Pod>(values: &[T]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(values)
}

#[test]
fn max_may_come_before_min_or_be_negated() {
    let top = "const STRIDE = 32;";
    check_boxes(&sample(), top, "aabb(n.f32x3(20), n.f32x3(8))", |it| words(&[it.max, it.min]));
    check_boxes(&sample(), top, "aabb(n.f32x3(8), -n.f32x3(20))", |it| words(&[it.min, -it.max]));
}

#[test]
fn boxes_may_have_two_dimensions() {
    let flatten = |it: &Aabb| Aabb::new(it.min.with_z(0.0), it.max.with_z(0.0));
    let tree = Tree::over(&Vec::from_iter(boxes(13).iter().map(flatten)), 2, 1);
    let read = "aabb(vec3(n.f32(8), n.f32(12), 0), vec3(n.f32(16), n.f32(20), 0))";
    check_boxes(&tree, "const STRIDE = 24;", read, |it| {
        words(&[it.min.truncate(), it.max.truncate()])
    });
}

#[test]
fn boxes_may_lie_on_a_grid_whose_constants_the_user_supplies() {
    let top = "const STRIDE = 20; const CONSERVATIVE = true;
               const ORIGIN = vec3(-2048, -2048, -2048); const CELL = vec3(1, 1, 1) / 16;";
    let read = "aabb(dequantise(ORIGIN, n.u16x3(8), CELL), f32(ORIGIN + n.u16x3(14) * CELL))";
    check_boxes(&sample(), top, read, |it| {
        let cell = |corner: Vec3| (corner.as_dvec3() + 2048.0) * 16.0;
        words(&[cell(it.min).floor(), cell(it.max).ceil()].map(|it| it.as_u16vec3()))
    });
}

#[test]
fn links_may_be_relative() {
    let tree = sample();
    let arrays = stored(&tree, |node, index, links| {
        let head = match *links {
            [left, right] => [left - index, right - index, 0],
            _ => [0, 0, node.rows[0]],
        };
        [&head[..], &node.bounds.to_bits()].concat()
    });
    let text = preset("vklbvh").text().replace("RELATIVE = false", "RELATIVE = true");
    assert_same(&decode(&text, &arrays).unwrap(), &tree, "relative");
}

#[test]
fn skip_links_may_be_negative() {
    let tree = sample();
    let arrays = stored(&tree, |node, _, _| {
        let word = node.rows.first().copied().unwrap_or(size(node).wrapping_neg());
        [&node.bounds.to_bits()[..], &[word]].concat()
    });
    let text = "const STRIDE = 28;
        fn node(n) {
            let bounds = aabb(n.f32x3(0), n.f32x3(12));
            if n.i32(24) >= 0 { return leaf(bounds, n.i32(24)); }
            inner(bounds, [n.address + 1, n.address + 1 + max(1, -n.i32(STRIDE + 24))])
        }";
    assert_same(&decode(text, &arrays).unwrap(), &tree, "skip links");
}

#[test]
fn internal_nodes_may_have_a_count_and_leaves_their_payloads_inline() {
    let tree = Tree::over(&boxes(13), 2, 2);
    let arrays = stored(&tree, |node, _, links| {
        let rows = depth_first(node).iter().map(|(below, _)| below.rows.len() as u32).sum();
        let row = |k: usize| node.rows.get(k).copied().unwrap_or(0);
        let right = links.last().copied().unwrap_or(0);
        [&node.bounds.to_bits()[..], &[rows, right, row(0), row(1)]].concat()
    });
    let text = "const STRIDE = 40;
        fn node(n) {
            let bounds = aabb(n.f32x3(0), n.f32x3(12));
            if n.u32(28) != 0 { return inner(bounds, [n.address + 1, n.u32(28)]); }
            let rows = [];
            for k in 0..n.u32(24) { rows.push(n.u32(32 + 4 * k)); }
            leaf(bounds, rows)
        }";
    assert_same(&decode(text, &arrays).unwrap(), &tree, "counts");
}

#[test]
fn leaves_and_internal_nodes_may_have_an_array_each() {
    let tree = sample();
    let all = breadth_first(&tree);
    let link = |index: u32| {
        let is_leaf = all[index as usize].0.is_leaf();
        let before = all[..index as usize].iter().filter(|(node, _)| node.is_leaf() == is_leaf);
        before.count() as u32 | u32::from(is_leaf) << 31
    };
    let (mut internal, mut leaves) = (Vec::new(), Vec::new());
    for (node, links) in &all {
        let array = if node.is_leaf() { &mut leaves } else { &mut internal };
        array.extend(node.bounds.to_bits());
        array.extend(links.iter().map(|&index| link(index)).chain(node.rows.iter().copied()));
    }
    let text = r#"const BUFFERS = ["leaves"];
        fn locate(address) {
            if address.bit(31) { leaves.at(28 * address.bits(0, 31)) } else { nodes.at(32 * address) }
        }
        fn node(n) {
            let bounds = aabb(n.f32x3(0), n.f32x3(12));
            if n.address.bit(31) { leaf(bounds, n.u32(24)) }
            else { inner(bounds, [n.u32(24), n.u32(28)]) }
        }"#;
    let bvh = decode(text, &buffers(&[("nodes", &internal), ("leaves", &leaves)])).unwrap();
    assert_same(&bvh, &tree, "two arrays");
    assert_eq!(bvh.byte_place(bvh.find(0x8000_0002.into()).unwrap()), (Some("leaves"), 56));
}

#[test]
fn a_header_may_name_the_root_or_none() {
    let text = "const HEADER = 4; const STRIDE = 4;
        fn root() { if nodes.i32(0) != -1 { nodes.i32(0) } }
        fn node(n) { leaf(n.u32(0)) }";
    let bvh = decode(text, &buffers(&[("nodes", &[1, 70, 71])])).unwrap();
    let root = bvh.root().unwrap();
    assert_eq!((bvh.payloads(root), bvh.byte_place(root)), (&[71][..], (None, 8)));
    assert_eq!(decode(text, &buffers(&[("nodes", &[u32::MAX, 70])])).unwrap().root(), None);
}

#[test]
fn f64_boxes_round_outwards_and_only_reached_ones_make_the_tree_conservative() {
    let text = "const STRIDE = 48; fn node(n) { leaf(aabb(n.f64x3(0), n.f64x3(24)), 0) }";
    let read = |first: f64, spare: f64| {
        decode(text, &buffers(&[("nodes", &words(&[[first; 6], [spare; 6]]))])).unwrap()
    };
    assert!(!read(0.5, 0.1).is_conservative());
    let bvh = read(0.1, 0.5);
    assert!(bvh.is_conservative());
    let expected = Aabb::new(Vec3::splat(0.1_f32.next_down()), Vec3::splat(0.1));
    assert_eq!(bvh.bounds(NodeIndex(0)), &expected);
}

#[test]
fn every_read_and_helper_gives_its_value() {
    let arrays = buffers(&[("nodes", &[0xC000_FFFE, 0xFFFF_FFFF])]);
    for claim in [
        "n.u8(0) == 254 && n.i8(0) == -2 && n.u16(0) == 65534 && n.i16(0) == -2",
        "n.u32(4) == 0xFFFFFFFF && n.i32(4) == -1 && n.u64(0) == n.i64(0) && n.u64(0) < 0",
        "n.f16(2) == -2.0 && n.at(4).u8(-1) == 0xC0 && n.at(3).size == 5",
        "n.i8x3(0).x == -2 && n.u8x3(0, 2).y == 0 && n.u8x3(1).z == 0xC0",
        "n.u64(0).bits(60, 4) == 15 && n.u8(0).signed_bits(1, 3) == -1 && n.u8(0).bits(8, 0) == 0",
        "popcount(n.u8(0)) == 7 && !n.u8(0).bit(0) && whole(3.0) == 3 && to_float(3) / 2 == 1.5",
        "f32(0.1) > 0.1 && exp2(-1) == 0.5 && floor(1.5) == 1 && ceil(1.5) == 2 && abs(-2) == 2",
        "min(1, 2) == 1 && max(1.0, 2.0) == 2 && [4, 5].len() == 2 && (2 - vec3(1, 2, 3)).z == -1",
    ] {
        let text =
            format!("const UNIT = 1; fn node(n) {{ leaf(if {claim} {{ 1 }} else {{ 0 }}) }}");
        assert_eq!(decode(&text, &arrays).unwrap().payloads(NodeIndex(0)), [1], "{claim}");
    }
}
