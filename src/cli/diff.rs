//! `tlascope diff`.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::Exit;
use super::check::Options;
use super::output::Format;
use super::progress_bar::with_bar;
use super::run_view::RunView;
use super::unused::Unused;
use crate::case::source::Source;
use crate::case::{Builder, Case, CaseOptions, Report, Settings};
use crate::oracle::{Diff, DiffCounts, Match, Relation, Survey};
use crate::run::Runner;
use crate::tlas::NodeIndex;

/// How many differences are listed.
const LISTED: usize = 10;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A dump, or a source to build.
    a: Source,
    /// Another.
    b: Source,
    /// Build B with this builder and the built-in shaders, whatever builds A. Of a dump, its
    /// instances are built.
    #[arg(long, value_name = "NAME")]
    builder_b: Option<Builder>,
    /// Fail on any difference. Otherwise two valid trees over the same leaves pass.
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Comparison {
    ok: bool,
    /// The same tree, up to the order of nodes and of children.
    identical: bool,
    /// Both hold the same payloads with the same boxes.
    same_leaves: bool,
    by_leaf_set: DiffCounts,
    by_index: DiffCounts,
    differences: Vec<Difference>,
    runs: [RunView; 2],
}

#[derive(Serialize)]
struct Difference {
    node_a: Option<NodeIndex>,
    node_b: Option<NodeIndex>,
    message: String,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    let options = &args.options.case;
    let own_settings = |builder| Settings {
        builder: Some(builder),
        built_in_shaders: true,
        ..Settings::default()
    };
    let settings_b = args.builder_b.map_or_else(|| options.settings.clone(), own_settings);
    let options_b = CaseOptions { settings: settings_b, ..options.clone() };
    let mut runner = Runner::new(args.options.device.clone());
    runner.admit(&args.a, options)?;
    runner.admit(&args.b, &options_b)?;
    let (a, b) = rayon::join(|| Case::open(&args.a, options), || Case::open(&args.b, &options_b));
    let (a, b) = (a?, b?);
    let mut unused = Unused::of(options);
    unused.strike(&a, &mut runner)?;
    if args.builder_b.is_none() || b.recipe().is_none() {
        unused.strike(&b, &mut runner)?;
    }
    unused.ensure_none()?;
    let b = if args.builder_b.is_some() { b.rebuilt(&options_b)? } else { b };

    let mut check = |case| with_bar(|progress| runner.check(case, progress));
    let mut comparison = Comparison::new(&check(&a)?, &check(&b)?);
    comparison.ok &= comparison.identical || !args.exact;
    args.format.text(&comparison)?;
    args.format.json(&comparison)?;
    Ok(if comparison.ok { Exit::Passed } else { Exit::ErrorsFound })
}

impl Comparison {
    fn new(a: &Report, b: &Report) -> Self {
        let strictness = a.case.criteria.foreign_strictness();
        let (diff, by_index) = rayon::join(
            || Diff::by_leaf_set(&a.tree, &b.tree, strictness),
            || Diff::by_index(&a.tree, &b.tree, strictness).counts,
        );
        let leaves_agree = |tree: &Survey, matches: &[Match]| {
            !tree.leaves().iter().any(|leaf| matches[leaf.get()].differs())
        };
        let same_leaves = leaves_agree(&a.tree, &diff.a) && leaves_agree(&b.tree, &diff.b);
        Self {
            ok: a.passed() && b.passed() && same_leaves,
            // By index, two copies of a damaged tree are identical too.
            identical: diff.counts.differences() == 0 || by_index.differences() == 0,
            same_leaves,
            by_leaf_set: diff.counts,
            by_index,
            differences: differences(&a.tree, &b.tree, &diff),
            runs: [a, b].map(RunView::new),
        }
    }
}

/// The differences over the fewest leaves, since those explain the ones above them.
fn differences(a: &Survey, b: &Survey, diff: &Diff) -> Vec<Difference> {
    let in_a = a.reached().map(|node| (a, node, diff.a[node.get()]));
    let in_b = b.reached().map(|node| (b, node, diff.b[node.get()]));
    let differing = in_a
        .filter(|(.., found)| found.differs())
        .chain(in_b.filter(|(.., found)| found.relation == Relation::Unmatched));
    let size = |&(tree, node, _): &(&Survey, NodeIndex, Match)| tree.leaf_range(node).len();
    let mut smallest = Vec::new();
    for difference in differing {
        let place = smallest.partition_point(|other| size(other) <= size(&difference));
        smallest.insert(place, difference);
        smallest.truncate(LISTED);
    }

    let describe = |&(tree, node, found): &(&Survey, NodeIndex, Match)| {
        let (side, node_a, node_b) = if std::ptr::eq(tree, a) {
            ('A', Some(node), found.partner())
        } else {
            ('B', None, Some(node))
        };
        let what = match tree.node(node).payload() {
            Some(payload) => format!("{side}'s leaf {node}, payload {payload},"),
            None => format!("{side}'s node {node}, over {} leaves,", tree.leaf_range(node).len()),
        };
        let message = match (found.relation, found.partner()) {
            (Relation::Resized, Some(other)) => {
                let [ours, theirs] = [a.node(node), b.node(other)].map(|node| {
                    format!("{:?} to {:?}", node.bounds.min.to_array(), node.bounds.max.to_array())
                });
                format!("{what} spans {ours}, and B's node {other} {theirs}")
            }
            (_, Some(other)) => format!("{what} divides them differently from B's node {other}"),
            (_, None) => format!("{what} has no partner"),
        };
        Difference { node_a, node_b, message }
    };
    smallest.iter().map(describe).collect()
}

impl Display for Comparison {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let [a, b] = &self.runs;
        writeln!(out, "A {a}\nB {b}")?;
        if self.identical {
            let order =
                if self.by_index.differences() == 0 { "" } else { ", in another node order" };
            return write!(out, "the trees are identical{order}");
        }
        let DiffCounts { same, resized, reshaped, unmatched_a, unmatched_b } = self.by_leaf_set;
        let leaves =
            if self.same_leaves { "over the same leaves" } else { "and so do their leaves" };
        write!(
            out,
            "the trees differ, {leaves}: {same} nodes same, {resized} resized, {reshaped} reshaped, \
             {unmatched_a} unmatched in A and {unmatched_b} in B"
        )?;
        self.differences.iter().try_for_each(|difference| write!(out, "\n  {}", difference.message))
    }
}
