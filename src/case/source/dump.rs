//! A tree that was built elsewhere, and the instances that it is held to.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::{NodeLayout, SourceOptions};
use crate::formats::dump;
use crate::oracle::Survey;
use crate::scene::InstanceSet;

/// A tree that was built elsewhere, sound or not.
#[derive(Clone, Debug)]
pub struct Dump {
    /// The nodes in our form, each at the index that it has in the file.
    pub tree: Arc<Survey>,
    /// What the tree should hold: the instances of `--against`, or else those of its own leaves.
    pub instances: InstanceSet,
    /// Where its nodes lie in the file.
    pub layout: NodeLayout,
}

impl Dump {
    pub(super) fn read(path: &Path, options: &SourceOptions) -> Result<Self> {
        let layout = options.layout.unwrap_or_default();
        let tree = Arc::new(Survey::of(dump::read(path, &layout)?));
        let instances = match &options.against {
            // Without the layout, raw boxes can be the truth for a raw dump.
            Some(truth) => truth
                .instances(&SourceOptions { against: None, layout: None, ..options.clone() })
                .map_err(|error| anyhow!("--against {error}"))?,
            None => claimed_instances(&tree)?,
        };
        Ok(Self { tree, instances, layout })
    }
}

/// The instances that the leaves claim, in the order of their payloads. Of leaves with one payload
/// only one counts, which leaves the others for the judge to find.
fn claimed_instances(tree: &Survey) -> Result<InstanceSet> {
    let mut leaves = tree.leaves_by_payload().to_vec();
    leaves.dedup_by_key(|holder| holder.payload());
    let boxes = leaves.par_iter().map(|holder| tree.node(holder.leaf()).bounds).collect();
    let set = InstanceSet::new(boxes);
    if leaves.last().is_none_or(|last| last.payload() as usize == leaves.len() - 1) {
        return Ok(set);
    }
    Ok(set.with_ids(leaves.iter().map(|holder| holder.payload()).collect())?)
}
