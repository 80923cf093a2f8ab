//! Writes a tree in each preset's format, as the engine would. To plant a defect, change the
//! [`Tree`] before [`encode`], or the bytes after it. Other test targets can include this by `#[path]`.

use std::collections::BTreeMap;

use glam::Vec3;
use half::f16;
use tlascope::formats::Buffers;
use tlascope::tlas::Aabb;

/// A leaf has rows, and any other node has children.
#[derive(Clone, Debug)]
pub struct Tree {
    pub bounds: Aabb,
    pub rows: Vec<u32>,
    pub children: Vec<Tree>,
}

impl Tree {
    /// A right tree over at least one box, as wide and with leaves as large as suits the preset.
    pub fn for_preset(preset: &str, boxes: &[Aabb]) -> Self {
        let (arity, leaf_size) = match preset {
            "bullet" | "glsl-pathtracer" | "nexusbvh" | "vklbvh" => (2, 1),
            "jolt-mesh" | "tinybvh-bvh4-gpu" => (4, 3),
            "obvhs-cwbvh" | "tinybvh-cwbvh" => (8, 3),
            _ => (2, 3),
        };
        Self::over(boxes, arity, leaf_size)
    }

    pub fn over(boxes: &[Aabb], arity: usize, leaf_size: usize) -> Self {
        let tree = Self::split(boxes, &mut Vec::from_iter(0..boxes.len() as u32), arity, leaf_size);
        // Wide formats have no record for a leaf, so their root is always internal.
        if arity > 2 && tree.children.is_empty() {
            return Self { bounds: tree.bounds, rows: Vec::new(), children: vec![tree] };
        }
        tree
    }

    fn split(boxes: &[Aabb], rows: &mut [u32], arity: usize, leaf_size: usize) -> Self {
        let bounds = Aabb::around(rows.iter().map(|&row| &boxes[row as usize]));
        if rows.len() <= leaf_size {
            return Self { bounds, rows: rows.into(), children: Vec::new() };
        }
        let axis = bounds.extent().max_position();
        rows.sort_by(|&a, &b| boxes[a as usize].min[axis].total_cmp(&boxes[b as usize].min[axis]));
        let parts = rows.chunks_mut(rows.len().div_ceil(arity));
        let children = parts.map(|part| Self::split(boxes, part, arity, leaf_size)).collect();
        Self { bounds, rows: Vec::new(), children }
    }

    pub fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }
}

/// A right tree over the boxes, whose payloads are their rows.
pub fn write(preset: &str, boxes: &[Aabb]) -> Buffers {
    encode(preset, &Tree::for_preset(preset, boxes))
}

pub fn encode(preset: &str, tree: &Tree) -> Buffers {
    let mut out = Output::default();
    match preset {
        "jolt-mesh" => {
            out.put("nodes", 0, &[tree.bounds]);
            out.put("nodes", 28, &[0_u32; 7]);
            let link = jolt(&mut out, tree);
            out.put("nodes", 24, &[link]);
        }
        "tinybvh-bvh4-gpu" => _ = bvh4(&mut out, tree),
        "obvhs-cwbvh" | "tinybvh-cwbvh" => cwbvh(&mut out, tree, preset == "obvhs-cwbvh"),
        _ => binary(&mut out, preset, tree),
    }
    out.0.into_iter().map(|(name, bytes)| (name.into(), bytes.into())).collect()
}

#[derive(Default)]
struct Output(BTreeMap<&'static str, Vec<u8>>);

impl Output {
    fn put<T: bytemuck::Pod>(&mut self, buffer: &'static str, at: usize, values: &[T]) {
        let (bytes, new) = (self.0.entry(buffer).or_default(), bytemuck::cast_slice(values));
        bytes.resize(bytes.len().max(at + new.len()), 0);
        bytes[at..][..new.len()].copy_from_slice(new);
    }

    /// Returns where they start.
    fn append<T: bytemuck::Pod>(&mut self, buffer: &'static str, values: &[T]) -> usize {
        let end = self.0.get(buffer).map_or(0, Vec::len);
        self.put(buffer, end, values);
        end
    }
}

/// A node with the indices of its children.
pub type Numbered<'a> = (&'a Tree, Vec<u32>);

/// The root first, and siblings together.
pub fn breadth_first(tree: &Tree) -> Vec<Numbered<'_>> {
    let mut nodes = vec![(tree, Vec::new())];
    let mut next = 0;
    while let Some(&(node, _)) = nodes.get(next) {
        nodes[next].1 = (nodes.len() as u32..).take(node.children.len()).collect();
        nodes.extend(node.children.iter().map(|child| (child, Vec::new())));
        next += 1;
    }
    nodes
}

/// The root first, and each left child after its parent.
pub fn depth_first(tree: &Tree) -> Vec<Numbered<'_>> {
    fn add<'a>(nodes: &mut Vec<Numbered<'a>>, tree: &'a Tree) -> u32 {
        let index = nodes.len();
        nodes.push((tree, Vec::new()));
        nodes[index].1 = tree.children.iter().map(|child| add(nodes, child)).collect();
        index as u32
    }
    let mut nodes = Vec::new();
    add(&mut nodes, tree);
    nodes
}

/// The number of nodes in a subtree.
pub fn size(tree: &Tree) -> u32 {
    1 + tree.children.iter().map(size).sum::<u32>()
}

fn binary(out: &mut Output, preset: &str, tree: &Tree) {
    let mut nodes = match preset {
        "bullet" | "glsl-pathtracer" | "pbrt-v4" | "three-mesh-bvh" => depth_first(tree),
        _ => breadth_first(tree),
    };
    let last = nodes.len() as u32 - 1;
    match preset {
        "nexusbvh" => nodes.reverse(),
        // One mesh of a single leaf comes before the top level.
        "glsl-pathtracer" => _ = out.append("nodes", &[0., 0., 0., 1., 1., 1., 0., 1., 1_f32]),
        _ => {}
    }
    let mut slots = 0;
    for ((node, links), index) in nodes.iter().zip(0..) {
        let [a, b, c, x, y, z] = node.bounds.to_bits();
        let (is_leaf, count, first) = (node.is_leaf(), node.rows.len() as u32, slots);
        let row = node.rows.first().copied().unwrap_or(0);
        let [left, right] = links[..].try_into().unwrap_or([0; 2]);
        let or_first = |link| if is_leaf { first } else { link };
        let float = |value: f32| value.to_bits();
        let words = match preset {
            "tinybvh" => vec![a, b, c, or_first(left), x, y, z, count],
            "tinybvh-double" => {
                let corners = [node.bounds.min, node.bounds.max].map(|it| it.as_dvec3());
                [bytemuck::cast_slice(&corners), &[or_first(left), 0, count, 0][..]].concat()
            }
            "tinybvh-gpu" => {
                let child =
                    |k: usize| node.children.get(k).map_or([0; 6], |it| it.bounds.to_bits());
                let (l, r) = (child(0), child(1));
                [&l[..3], &[left], &l[3..], &[right], &r[..3], &[count], &r[3..], &[first]].concat()
            }
            "obvhs" => vec![a, b, c, 7, x, y, z, 7, count, or_first(left), 0, 0],
            "wicked" => vec![a, b, c, 7, x, y, z, 7, left, first, count, 0],
            "cubql" => vec![a, b, c, x, y, z, or_first(left), count << 16],
            "madmann-bvh" => vec![a, x, b, y, c, z, or_first(left) << 4 | count],
            "pbrt-v4" => vec![a, b, c, x, y, z, or_first(right), count | 2 << 16],
            "three-mesh-bvh" if is_leaf => vec![a, b, c, x, y, z, first, count | 0xFFFF << 16],
            "three-mesh-bvh" => vec![a, b, c, x, y, z, right - index, 1],
            "bullet" => {
                let skip = if is_leaf { u32::MAX } else { size(node) };
                vec![a, b, c, 0, x, y, z, 0, skip, 0, row, 0, 0, 0, 0, 0]
            }
            "glsl-pathtracer" if is_leaf => vec![a, b, c, x, y, z, 0, 0, float(-1.0 - row as f32)],
            "glsl-pathtracer" => {
                vec![a, b, c, x, y, z, float(left as f32 + 1.0), float(right as f32 + 1.0), 0]
            }
            "nexusbvh" if is_leaf => vec![a, b, c, x, y, z, u32::MAX, row],
            "nexusbvh" => vec![a, b, c, x, y, z, last - left, last - right],
            "vklbvh" => vec![left, right, row, a, b, c, x, y, z],
            "warp" => {
                out.append("uppers", &[x, y, z, if is_leaf { first + count } else { right }]);
                vec![a, b, c, or_first(left) | u32::from(is_leaf) << 31]
            }
            _ => panic!("there is no writer for {preset}"),
        };
        out.append("nodes", &words);
        for &row in &node.rows {
            match preset {
                "bullet" | "glsl-pathtracer" | "nexusbvh" | "vklbvh" => 0,
                "madmann-bvh" | "tinybvh-double" => out.append("indices", &[u64::from(row)]),
                "three-mesh-bvh" => out.append("indices", &[0, 1, 2].map(|k| (3 * row + k) as u16)),
                _ => out.append("indices", &[row]),
            };
        }
        slots += count;
    }
    if preset == "glsl-pathtracer" {
        out.append("nodes", &[0_u32; 9]);
    }
}

/// Returns the link to it.
fn jolt(out: &mut Output, tree: &Tree) -> u32 {
    if tree.is_leaf() {
        let at = out.append("nodes", &[1 << 29, 0, 0, 0, 0_u32]);
        out.append("nodes", &tree.rows);
        return (at as u32 / 4) | (tree.rows.len() as u32) << 28;
    }
    let at = out.append("nodes", &[u32::MAX; 16]);
    for (k, child) in tree.children.iter().enumerate() {
        for axis in 0..3 {
            let outwards = |value: f32, sign: f32| {
                f16::from_f32(value + sign * (value.abs() / 512.0 + 1e-4)).to_bits()
            };
            out.put("nodes", at + 8 * axis + 2 * k, &[outwards(child.bounds.min[axis], -1.0)]);
            out.put("nodes", at + 24 + 8 * axis + 2 * k, &[outwards(child.bounds.max[axis], 1.0)]);
        }
        let link = jolt(out, child);
        out.put("nodes", at + 48 + 4 * k, &[link]);
    }
    at as u32 / 4
}

/// Cells whose sides are powers of two, with room to round outwards.
struct Grid {
    origin: Vec3,
    exponents: Vec3,
}

impl Grid {
    fn over(tree: &Tree) -> Self {
        let bounds = Aabb::around(tree.children.iter().map(|child| &child.bounds));
        let exponents =
            (bounds.max - bounds.min).map(|side| (side.max(1e-3) / 250.0).log2().ceil());
        Self { origin: bounds.min, exponents }
    }

    fn step(&self) -> Vec3 {
        self.exponents.map(f32::exp2)
    }

    /// Min x, y, z, then max x, y, z.
    fn cells(&self, bounds: &Aabb) -> [u8; 6] {
        let cell =
            |corner: Vec3| (corner.as_dvec3() - self.origin.as_dvec3()) / self.step().as_dvec3();
        let corners: [f64; 6] = bytemuck::cast([cell(bounds.min).floor(), cell(bounds.max).ceil()]);
        corners.map(|cell| cell as u8)
    }
}

/// Returns its address.
fn bvh4(out: &mut Output, tree: &Tree) -> u32 {
    let (at, grid) = (out.append("nodes", &[0_u32; 16]), Grid::over(tree));
    out.put("nodes", at, &[grid.origin]);
    out.put("nodes", at + 16, &[grid.step()]);
    // The triangles must be near their node, so the leaves come first.
    let mut children = Vec::from_iter(tree.children.iter().enumerate());
    children.sort_by_key(|(_, child)| !child.is_leaf());
    for (k, child) in children {
        for (offset, cell) in [12, 32, 40, 28, 36, 44].into_iter().zip(grid.cells(&child.bounds)) {
            out.put("nodes", at + offset + k, &[cell]);
        }
        let link = if child.is_leaf() {
            let triangles = child.rows.iter().map(|&row| [0, 0, 0, row, 0, 0, 0, 0, 0, 0, 0, 0]);
            let distance = (out.append("nodes", &Vec::from_iter(triangles)) - at) as u32 / 16;
            1 << 31 | (child.rows.len() as u32) << 16 | distance
        } else {
            bvh4(out, child)
        };
        out.put("nodes", at + 48 + 4 * k, &[link]);
    }
    at as u32 / 16
}

fn cwbvh(out: &mut Output, tree: &Tree, is_obvhs: bool) {
    let (mut nodes, mut next, mut slots) = (vec![tree], 0, 0);
    while let Some(&node) = nodes.get(next) {
        let (at, grid) = (out.append("nodes", &[0_u32; 20]), Grid::over(node));
        let (bias, blocks, offsets) = match is_obvhs {
            true => (127, 1, [32, 48, 64, 40, 56, 72]),
            false => (0, 3, [32, 40, 48, 56, 64, 72]),
        };
        out.put("nodes", at, &[grid.origin]);
        out.put("nodes", at + 12, &grid.exponents.to_array().map(|it| (it as i32 + bias) as u8));
        out.put("nodes", at + 16, &[nodes.len() as u32, slots * blocks]);
        let (mut inner_mask, first) = (0_u8, slots);
        for (k, child) in node.children.iter().enumerate() {
            for (offset, cell) in offsets.into_iter().zip(grid.cells(&child.bounds)) {
                out.put("nodes", at + offset + k, &[cell]);
            }
            let meta = if child.is_leaf() {
                ((1 << child.rows.len()) - 1) << 5 | (slots - first) as u8
            } else {
                inner_mask |= 1 << k;
                nodes.push(child);
                0b0011_1000 | k as u8
            };
            out.put("nodes", at + 24 + k, &[meta]);
            for &row in &child.rows {
                match is_obvhs {
                    true => out.append("indices", &[row]),
                    false => out.append("triangles", &[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, row]),
                };
                slots += 1;
            }
        }
        out.put("nodes", at + 15, &[inner_mask]);
        next += 1;
    }
}
