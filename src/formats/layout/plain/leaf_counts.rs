//! Notices a tree whose leaves hold several instances, which the `key=value` form would count as one.
//!
//! A field above 1 is no evidence, since a leaf's flag may be any number. The evidence is that the
//! payloads are the starts of runs: in their order, each is the one before plus that leaf's field.

use std::io;

use super::node_layout::{Field, LeafMark, NodeLayout};
use crate::tlas::{NodeIndex, Tlas};

/// How many leaves of each kind are read again.
const SAMPLES: usize = 1024;
/// Fewer long runs than this may be chance, unless the first starts at 0.
const CONVINCING_RUNS: usize = 8;

/// A leaf's bytes, and the distance from its payload to the next.
type Sample = (Vec<u8>, u32);

/// The warning, if there is cause. `reread` fetches the bytes of a node.
pub fn several_instances(
    tlas: &Tlas,
    layout: &NodeLayout,
    mut reread: impl FnMut(NodeIndex, &mut [u8]) -> io::Result<()>,
) -> io::Result<Option<String>> {
    let fields = possible_counts(layout);
    // Our own nodes have no room for a count, and so cost nothing here.
    let leaves = if fields.is_empty() { Vec::new() } else { leaves_by_payload(tlas) };
    let [(first, _), .., (_, last)] = leaves[..] else { return Ok(None) };

    let mut bytes_of = |node| {
        let mut bytes = vec![0; layout.stride as usize];
        reread(node, &mut bytes).map(|()| bytes)
    };
    let mut sample = |is_long: bool| -> io::Result<Vec<Sample>> {
        let runs = leaves.windows(2).map(|pair| (pair[0].1, pair[1].0 - pair[0].0));
        let runs = runs.filter(|&(_, length)| (length > 1) == is_long).take(SAMPLES);
        runs.map(|(node, length)| Ok((bytes_of(node)?, length))).collect()
    };
    let (long, short, last) = (sample(true)?, sample(false)?, bytes_of(last)?);

    let is_count = |field: &Field| {
        // Only most must agree, since the tree may be damaged as well.
        let fits = |runs: &[Sample]| {
            let agreeing = runs.iter().filter(|(bytes, length)| field.read(bytes) == *length);
            runs.is_empty() || 2 * agreeing.count() > runs.len()
        };
        let only_last_is_long =
            layout.leaf == LeafMark::NonZero(*field) && short.len() > 1 && field.read(&last) > 1;
        (first == 0 || long.len() >= CONVINCING_RUNS)
            && (!long.is_empty()
                || only_last_is_long && short.iter().all(|run| field.read(&run.0) == 1))
            && fits(&long)
            && fits(&short)
    };
    Ok(fields.into_iter().find(is_count).map(|Field { offset, mask }| {
        format!(
            "the leaves evidently hold several instances, with their count at byte {} of a node, \
             but a key=value layout reads one a leaf; use a preset such as --layout tinybvh, or a \
             layout file (`tlascope layouts` lists the presets)",
            offset + mask.trailing_zeros() / 8
        )
    }))
}

/// The leaf's mark, and each half word that a leaf does not use otherwise.
fn possible_counts(layout: &NodeLayout) -> Vec<Field> {
    let (mark, nonzero) = match layout.leaf {
        LeafMark::Equals(field, _) => (Some(field), None),
        LeafMark::NonZero(field) => (Some(field), Some(field)),
        LeafMark::UpperHalf => (None, None),
    };
    let is_free = |half: &Field| {
        let overlaps = |used: Field| used.offset == half.offset && used.mask & half.mask != 0;
        let in_corner = |corner: u32| (corner..corner + 12).contains(&half.offset);
        let in_box = in_corner(layout.min) || in_corner(layout.max);
        !(in_box || overlaps(layout.payload) || mark.is_some_and(overlaps))
    };
    let halves = (0..layout.stride / 4)
        .flat_map(|word| [0xFFFF, 0xFFFF_0000].map(|mask| Field { offset: 4 * word, mask }));
    nonzero.into_iter().chain(halves.filter(is_free)).collect()
}

/// Only those that the root reaches, since spare nodes may hold anything.
fn leaves_by_payload(tlas: &Tlas) -> Vec<(u32, NodeIndex)> {
    let mut is_seen = vec![false; tlas.nodes.len()];
    let (mut waiting, mut leaves) = (Vec::from_iter(tlas.root), Vec::new());
    while let Some(index) = waiting.pop() {
        if is_seen.get_mut(index.get()).is_some_and(|seen| !std::mem::replace(seen, true)) {
            let node = &tlas.nodes[index.get()];
            leaves.extend(node.payload().map(|payload| (payload, index)));
            waiting.extend(node.children().into_iter().flatten());
        }
    }
    leaves.sort_unstable_by_key(|&(payload, _)| payload);
    leaves
}
