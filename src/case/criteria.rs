//! What a tree is held to, beyond being right.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::oracle::{Budgets, SahCosts, Strictness};
use crate::scene::parse_count;

/// The options of a check. A fixture records them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[command(next_help_heading = "Judging")]
#[serde(default)]
pub struct Criteria {
    /// Allow this much padding, in scene units, on the boxes of a tree built elsewhere.
    #[arg(long, value_name = "UNITS", value_parser = non_negative::<f32>)]
    pub tolerance: Option<f32>,
    /// Allow spatial splits in a tree built elsewhere: an instance in several leaves, which clip it.
    #[arg(long, conflicts_with = "tolerance")]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub splits: bool,
    /// What the SAH charges for an internal node and for each instance of a leaf [default: 1.2,1].
    #[arg(long, value_name = "NODE,LEAF", value_parser = costs)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub costs: Option<SahCosts>,
    /// Fail a tree whose SAH cost is higher.
    #[arg(long, value_name = "COST", value_parser = non_negative::<f64>)]
    pub max_sah: Option<f64>,
    /// Fail a tree that is deeper; the root has depth 0.
    #[arg(long, value_name = "DEPTH")]
    pub max_depth: Option<u32>,
    /// Fail a tree in which a ray can overflow a stack of this many entries.
    #[arg(long, value_name = "N")]
    pub stack: Option<u32>,
    /// Build this many times, with scratch memory poisoned differently each time.
    #[arg(long, value_name = "K", value_parser = positive_count)]
    pub repeat: Option<u32>,
    /// Trace this many rays through the tree and through another builder's, and compare the hits.
    #[arg(long, value_name = "K", value_parser = positive_count)]
    pub rays: Option<u32>,
    /// In seconds, the deadline that the build overran. It can only shorten the default one.
    #[arg(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<f64>,
}

impl Criteria {
    /// These, with whatever they leave open taken from `base`.
    #[must_use]
    pub fn over(self, base: Self) -> Self {
        Self {
            tolerance: self.tolerance.or(base.tolerance),
            splits: self.splits || base.splits,
            costs: self.costs.or(base.costs),
            max_sah: self.max_sah.or(base.max_sah),
            max_depth: self.max_depth.or(base.max_depth),
            stack: self.stack.or(base.stack),
            repeat: self.repeat.or(base.repeat),
            rays: self.rays.or(base.rays),
            deadline: self.deadline.or(base.deadline),
        }
    }

    /// How closely the boxes of a tree built elsewhere must agree.
    pub fn foreign_strictness(&self) -> Strictness {
        let tolerance = self.tolerance.unwrap_or_default();
        if self.splits { Strictness::Splits } else { Strictness::Foreign { tolerance } }
    }

    pub fn budgets(&self) -> Budgets {
        Budgets { max_sah: self.max_sah, max_depth: self.max_depth, stack: self.stack }
    }
}

/// Parses a finite number that is 0 or more. A NaN would make every comparison pass.
fn non_negative<T: std::str::FromStr + Copy + Into<f64>>(text: &str) -> Result<T, &'static str> {
    let in_range = |&number: &T| (0.0..f64::INFINITY).contains(&number.into());
    text.parse().ok().filter(in_range).ok_or("expected a number that is 0 or more")
}

fn costs(text: &str) -> Result<SahCosts, &'static str> {
    let (node, leaf) = text.split_once(',').ok_or("expected two numbers, as in 1.2,1")?;
    Ok(SahCosts { node: non_negative(node.trim())?, leaf: non_negative(leaf.trim())? })
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    Duration::try_from_secs_f64(non_negative(text)?).map_err(|_| "that is too long")
}

pub fn positive_count(text: &str) -> Result<u32, &'static str> {
    parse_count(text).ok().filter(|&count| count > 0).ok_or("expected a count such as 200 or 10k")
}
