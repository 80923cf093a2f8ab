//! `tlascope diff`.

use std::fmt::{self, Display, Formatter};

use anyhow::ensure;
use serde::Serialize;

use super::exit::Exit;
use super::output::Printer;
use super::progress_bar::with_bar;
use super::reproduce::{Typed, argument};
use super::run_options::RunOptions;
use super::run_view::{NotChecked, RunView};
use crate::case::{
    BufferFile, Builder, Comparison, Input, LayoutChoice, Pairing, Report, Settings, Source,
    SourceOptions, TreeChoice,
};
use crate::oracle::{Diff, DiffCounts, Match, Relation, Survey};
use crate::run::check;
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
    /// B's layout, where it is not A's.
    #[arg(long, value_name = "LAYOUT")]
    layout_b: Option<LayoutChoice>,
    /// A further array of B, in place of those that --buffer names.
    #[arg(long, value_name = "NAME=FILE")]
    buffer_b: Vec<BufferFile>,
    /// Fail unless the trees are the same but for the numbers of their nodes. Otherwise two valid trees over the same leaves pass.
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    printer: Printer,
}

#[derive(Serialize)]
struct DiffView {
    ok: bool,
    /// The same tree, up to the order of nodes and of children.
    identical: bool,
    /// That, and with the children in the same order.
    #[serde(skip)]
    same_order: bool,
    /// Both hold the same instances, however they group them into leaves.
    same_leaves: bool,
    #[serde(skip)]
    leaves_are_instances: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_checked: Vec<String>,
    by_leaf_set: DiffCounts,
    by_index: DiffCounts,
    differences: Vec<Difference>,
    runs: [RunView; 2],
}

#[derive(Serialize)]
struct Difference {
    /// The file's own index, with the slot of a leaf that is only a slot there.
    node_a: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slot_a: Option<u8>,
    node_b: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slot_b: Option<u8>,
    message: String,
}

pub(super) fn run(args: &Args, typed: &Typed) -> anyhow::Result<Exit> {
    let (options, sources) = (&args.options, [args.a.clone(), args.b.clone()]);
    let reading = &options.case.reading;
    let readings = match (&args.layout_b, args.buffer_b.as_slice()) {
        (None, []) => options.case.readings(&sources),
        (layout, buffers) => {
            let (layout, buffers) = (layout.clone().or(reading.layout.clone()), buffers.to_vec());
            let of_b = SourceOptions { layout, buffers, ..reading.clone() };
            ensure!(
                args.b.is_dump(&of_b),
                "--layout-b and --buffer-b are for a dump, and B is none"
            );
            vec![reading.for_source(&args.a, args.layout_b.is_none()), of_b]
        }
    };
    let is_b_read_alone = readings[1] != *reading;
    let (mut own, mut choices) = (options.case.share(&sources, readings), [TreeChoice::Replay; 2]);
    if let Some(builder) = args.builder_b.clone() {
        own[0].settings = options.case.settings.clone();
        (own[1].settings, choices[1]) = (Settings::of(builder), TreeChoice::Rebuild);
    }
    let inputs = [0, 1].map(|side| Input::new(sources[side].clone(), own[side].reading.clone()));
    // Files are read side by side. A generator waits for the guards, as it may be too large.
    let read = |input: &Input| matches!(input.source, Source::File(_)) && input.contents().is_ok();
    rayon::join(|| read(&inputs[0]), || read(&inputs[1]));

    let mut runner = options.runner();
    let [a, b] = [0, 1].map(|side| {
        runner.open_input(&inputs[side], choices[side], &own[side].settings, own[side].criteria)
    });
    let [a, b] = [a?, b?].map(|case| with_bar(|progress| check(&mut runner, &case, progress)));
    let whole_diff = || {
        typed.command::<Args>(&["diff".as_ref(), &argument(&args.a), &argument(&args.b)], &["json"])
    };
    // No `check` builds as --builder-b does, or reads as --layout-b does.
    let commands = [
        options.check_command(typed, &args.a, &own[0].reading),
        if args.builder_b.is_some() || is_b_read_alone && own[1].reading.layout.is_some() {
            whole_diff()
        } else {
            options.check_command(typed, &args.b, &own[1].reading)
        },
    ];
    let mut view = DiffView::new([&a?, &b?], commands);
    view.ok &= view.same_order || !args.exact;
    args.printer.text(&view)?;
    args.printer.json(&view)?;
    Ok(Exit::of(view.ok))
}

impl DiffView {
    fn new(trees @ [a, b]: [&Report; 2], [command_a, command_b]: [String; 2]) -> Self {
        let (Comparison { diff, same_leaves, leaves_are_instances, .. }, by_index) = rayon::join(
            || Comparison::of(trees, Pairing::ByLeafSet),
            || Pairing::ByIndex.diff(trees).counts,
        );
        // By index, two copies of a damaged tree are identical too.
        let identical = diff.counts.differences() == 0 || by_index.differences() == 0;
        let [order_a, order_b] =
            trees.map(|it| it.tree.leaves().iter().map(|&leaf| it.tree.payloads(leaf)));
        Self {
            ok: a.passed() && b.passed() && same_leaves,
            identical,
            same_order: by_index.differences() == 0 || identical && order_a.eq(order_b),
            same_leaves,
            leaves_are_instances,
            not_checked: Vec::from_iter(Comparison::not_checked(trees).filter(|_| same_leaves)),
            by_leaf_set: diff.counts,
            by_index,
            differences: differences(&a.tree, &b.tree, &diff),
            runs: [
                RunView::new(a).reproduced_by(command_a),
                RunView::new(b).reproduced_by(command_b),
            ],
        }
    }
}

/// The differences over the fewest instances, since those explain the ones above them.
fn differences(a: &Survey, b: &Survey, diff: &Diff) -> Vec<Difference> {
    let in_a = a.reached().map(|node| (a, node, diff.a[node.get()]));
    let in_b = b.reached().map(|node| (b, node, diff.b[node.get()]));
    let differing = in_a
        .filter(|(.., found)| found.differs())
        .chain(in_b.filter(|(.., found)| found.relation == Relation::Unmatched));
    let size = |&(tree, node, _): &(&Survey, NodeIndex, Match)| tree.instance_count(node);
    let mut smallest = Vec::new();
    for difference in differing {
        let place = smallest.partition_point(|other| size(other) <= size(&difference));
        smallest.insert(place, difference);
        smallest.truncate(LISTED);
    }

    let describe = |&(tree, node, found): &(&Survey, NodeIndex, Match)| {
        let (name, partner) = (tree.name(node), found.partner());
        let (side, in_a, in_b) = if std::ptr::eq(tree, a) {
            ('A', Some(name), partner.map(|other| b.name(other)))
        } else {
            ('B', None, Some(name))
        };
        let (count, is_own) = (tree.instance_count(node), tree.bvh().as_tlas().is_some());
        let what = match tree.payloads(node) {
            [payload] => format!("{side}'s leaf {name}, payload {payload},"),
            _ if tree.is_leaf(node) => format!("{side}'s leaf {name}, of {count} instances,"),
            _ if is_own => format!("{side}'s node {name}, over {count} leaves,"),
            _ if count == 1 => format!("{side}'s node {name}, over 1 instance,"),
            _ => format!("{side}'s node {name}, over {count} instances,"),
        };
        let message = match (found.relation, partner.zip(in_b)) {
            (Relation::Resized, Some((partner, other))) => {
                let [ours, theirs] = [a.bounds(node), b.bounds(partner)].map(|bounds| {
                    format!("{:?} to {:?}", bounds.min.to_array(), bounds.max.to_array())
                });
                format!("{what} spans {ours}, and B's node {other} {theirs}")
            }
            (_, Some((_, other))) => {
                format!("{what} divides them differently from B's node {other}")
            }
            (_, None) => format!("{what} has no partner"),
        };
        let [(node_a, slot_a), (node_b, slot_b)] =
            [in_a, in_b].map(|name| (name.map(|it| it.address), name.and_then(|it| it.slot)));
        Difference { node_a, slot_a, node_b, slot_b, message }
    };
    smallest.iter().map(describe).collect()
}

impl Display for DiffView {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let [a, b] = &self.runs;
        writeln!(out, "A {a}\nB {b}")?;
        let gaps = NotChecked(&self.not_checked);
        if self.identical {
            let order = match (self.same_order, self.by_index.differences()) {
                (false, _) => ", but for the order of some children",
                (true, 0) => "",
                (true, _) => ", in another node order",
            };
            return write!(out, "the trees are identical{order}{gaps}");
        }
        let DiffCounts { same, resized, reshaped, unmatched_a, unmatched_b } = self.by_leaf_set;
        let leaves = match (self.same_leaves, self.leaves_are_instances) {
            (true, true) => "over the same leaves",
            (true, false) => "over the same instances",
            (false, true) => "and so do their leaves",
            (false, false) => "and so do their instances",
        };
        write!(
            out,
            "the trees differ, {leaves}: {same} nodes same, {resized} resized, {reshaped} reshaped, \
             {unmatched_a} unmatched in A and {unmatched_b} in B{gaps}"
        )?;
        self.differences.iter().try_for_each(|difference| write!(out, "\n  {}", difference.message))
    }
}
