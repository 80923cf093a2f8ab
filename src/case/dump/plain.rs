//! The usual ways to store a binary tree with one instance a leaf, as `key=value` layouts.

use super::fit::is_plausible;
use crate::formats::NodeLayout;
use crate::tlas::Aabb;

/// No header, a root word, and a root word padded as a shader's struct would pad it.
const HEADERS: [usize; 3] = [4, 0, 16];
const STRIDES: [usize; 6] = [32, 36, 40, 44, 48, 64];
const CORNER_BYTES: usize = 12;
/// How many of the first nodes must mostly have boxes, for an arrangement to be tried in full.
const SAMPLE: usize = 16;

/// Those that these bytes may have, ours first.
pub fn layouts(bytes: &[u8]) -> Vec<NodeLayout> {
    let mut layouts = vec![NodeLayout::default()];
    for (header, stride) in HEADERS.into_iter().flat_map(|it| STRIDES.map(|stride| (it, stride))) {
        let Some(nodes) = bytes.get(header..).filter(|nodes| nodes.len() % stride == 0) else {
            continue;
        };
        let roots: &[_] = if header == 0 { &["0", "last"] } else { &["word:0"] };
        for (min, max) in corners(stride).filter(|&at| has_boxes(nodes, stride, at)) {
            let start = format!("header={header},stride={stride},min={min},max={max}");
            for links in links(stride, [min, max]) {
                let whole =
                    |root: &&str| format!("{start},root={root},{links}").parse::<NodeLayout>().ok();
                layouts.extend(
                    roots.iter().filter_map(whole).filter(|it| *it != NodeLayout::default()),
                );
            }
        }
    }
    layouts
}

/// The box comes first or last in the node, with its corners packed or padded.
fn corners(stride: usize) -> impl Iterator<Item = (usize, usize)> {
    let last = |step: usize| (stride - 2 * step, stride - step);
    [(0, 12), (0, 16), last(12), last(16)]
        .into_iter()
        .enumerate()
        .filter_map(|(place, at)| (place < 2 || at.0 > 0).then_some(at))
}

fn has_boxes(nodes: &[u8], stride: usize, (min, max): (usize, usize)) -> bool {
    let bounds = |node: &[u8]| {
        let [min, max] =
            [min, max].map(|at| bytemuck::pod_read_unaligned(&node[at..][..CORNER_BYTES]));
        Aabb::new(min, max)
    };
    let first = nodes.chunks_exact(stride).take(SAMPLE).map(bounds);
    let count = first.len();
    4 * first.filter(is_plausible).count() > 3 * count
}

/// Two words that follow each other outside the box are the links. One of them marks a leaf, whose
/// payload is the other or the next word.
fn links(stride: usize, corners: [usize; 2]) -> Vec<String> {
    let is_free = |at: &usize| !corners.iter().any(|&it| (it..it + CORNER_BYTES).contains(at));
    let words = Vec::from_iter((0..stride).step_by(4).filter(is_free));
    let mut links = Vec::new();
    for (place, pair) in words.windows(2).enumerate() {
        let (left, right) = (pair[0], pair[1]);
        let marks = [
            (format!("{left}:-1"), right),
            (format!("{right}:-1"), left),
            (format!("{left}:0"), right),
            ("upper-half".into(), left),
        ];
        for (leaf, own) in marks {
            for payload in [own].iter().chain(words.get(place + 2)) {
                let fields = format!("left={left},right={right},payload={payload},leaf={leaf}");
                links.extend([fields.clone(), fields + ",links=relative"]);
            }
        }
    }
    links
}
