//! Finds the layout of a dump among the presets and the plain layouts.

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::decoded::Dump;
use super::files::DumpFiles;
use super::fit::Fit;
use super::plain;
use crate::case::{Layout, LayoutChoice};
use crate::formats::{Buffers, NODES};
use crate::oracle::Survey;
use crate::scene::InstanceSet;

/// A layout file decodes this many nodes before it is trusted with the rest.
const FIRST_NODES: usize = 100;
/// Two layouts whose scores differ by less than one part in this many fit alike.
const ALIKE: usize = 50;
const MOST_NAMED: usize = 4;
/// With fewer nodes, many layouts fit by chance.
pub const FEWEST_NODES: usize = 5;
/// A file may also hold spare nodes or triangles, but hardly this many bytes for each of the tree's.
const SPARSEST: u64 = 16;
/// Any file starts with something like a box, so a lone leaf fits only a file of up to this size.
const LONE_LEAF_BYTES: u64 = 256;

/// The layouts that fit a dump best. They read different trees from it.
pub struct Guess {
    pub best: Vec<(Dump, Fit)>,
    /// The arrays that some presets would have needed.
    absent: Vec<String>,
    has_instances: bool,
}

impl Guess {
    pub fn of(files: DumpFiles<'_>, instances: Option<&InstanceSet>) -> Result<Self> {
        let (mut buffers, mut absent) = (Buffers::new(), Vec::new());
        files.read_into(&mut buffers, &Layout::Keys(Default::default()))?;
        ensure!(!buffers[NODES].is_empty(), "the file is empty");
        let mut layouts =
            Vec::from_iter(plain::layouts(&buffers[NODES]).into_iter().map(Layout::Keys));
        let presets = Vec::from_iter(LayoutChoice::presets());
        let presets: Result<Vec<_>> = presets.par_iter().map(LayoutChoice::load).collect();
        for preset in presets?.into_iter().flatten() {
            match files.read_into(&mut buffers, &preset) {
                Ok(()) => layouts.push(preset),
                Err(_) => {
                    absent.extend(preset.buffer_names().into_iter().filter(|it| preset.needs(it)))
                }
            }
        }
        absent.retain(|name| !buffers.contains_key(name));
        absent.sort();
        absent.dedup();

        // One at a time, and only the best are kept, since each may be as large as memory allows.
        let mut best = Vec::<(Dump, Fit)>::new();
        for (dump, fit) in layouts.into_iter().filter_map(|it| try_out(it, &buffers, instances)) {
            if !best.iter().any(|(other, _)| is_same_tree(&other.tree, &dump.tree)) {
                best.push((dump, fit));
            }
            let top = best.iter().map(|(_, fit)| fit.score()).max().unwrap_or_default();
            best.retain(|(_, fit)| fit.score() >= top - top / ALIKE);
        }
        Ok(Self { best, absent, has_instances: instances.is_some() })
    }

    /// The dump under the one layout that fits.
    pub fn into_dump(mut self) -> Result<Dump> {
        match self.best.len() {
            0 if self.absent.is_empty() => bail!("{NONE_FITS}"),
            0 => bail!(
                "{NONE_FITS}. Some presets were not tried, for want of {}.bin beside it or --buffer",
                self.absent.join(".bin, ")
            ),
            1 => {}
            _ => bail!(
                "several layouts fit and read different trees, such as {}. Name one{}",
                self.names().join(" and "),
                if self.has_instances { "" } else { ", or give the instances with --against" }
            ),
        }
        let (dump, fit) = self.best.remove(0);
        let tree = &dump.tree;
        let in_dump =
            |node| Some(tree.bvh().byte_place(node)).filter(|(buffer, _)| buffer.is_none());
        let farthest = tree.reached().filter_map(in_dump).map(|(_, offset)| offset).max();
        let doubt = if tree.order().len() < FEWEST_NODES {
            Some("so few nodes fit many layouts")
        } else if !fit.is_flawless() {
            Some("not all of the tree fits it")
        } else if SPARSEST * farthest.unwrap_or_default() < dump.bytes {
            Some("most of the file is left unread")
        } else {
            None
        };
        Ok(Dump { guess: Some(doubt), ..dump })
    }

    pub fn names(&self) -> Vec<String> {
        self.best.iter().take(MOST_NAMED).map(|(dump, _)| dump.layout.to_string()).collect()
    }
}

const NONE_FITS: &str = "no preset or plain layout fits. `tlascope layouts DIR` writes the presets \
    out, as a start for a layout of your own";

fn try_out(
    layout: Layout,
    buffers: &Buffers,
    instances: Option<&InstanceSet>,
) -> Option<(Dump, Fit)> {
    if let Layout::Script(script) = &layout {
        let first = Survey::of(script.decode_first(buffers, FIRST_NODES).ok()?);
        Fit::of(&first, instances, usize::MAX).is_promising().then_some(())?;
    }
    let dump = Dump::decode(layout, buffers).ok().filter(|dump| dump.misreading.is_none())?;
    let fit = Fit::of(&dump.tree, instances, usize::MAX);
    // A word that only marks the leaves would give each the same payload.
    let mut payloads = dump.tree.leaves_by_payload().iter().map(|entry| entry.payload());
    let are_alike = payloads.len() > 1 && payloads.next() == payloads.next_back();
    let is_by_chance = dump.tree.order().len() == 1 && dump.bytes > LONE_LEAF_BYTES;
    // There are so many plain layouts that one fits any part of a file by chance.
    let is_partial = matches!(dump.layout, Layout::Keys(_))
        && !dump.layout.is_ours()
        && 2 * dump.tree.order().len() <= dump.tree.bvh().node_count();
    (fit.is_good() && !are_alike && !is_by_chance && !is_partial).then_some((dump, fit))
}

fn is_same_tree(a: &Survey, b: &Survey) -> bool {
    let is_same = |(&x, &y)| {
        (a.bounds(x).to_bits(), a.payloads(x), a.depth(x))
            == (b.bounds(y).to_bits(), b.payloads(y), b.depth(y))
    };
    a.order().len() == b.order().len() && a.order().iter().zip(b.order()).all(is_same)
}
