//! One explanation in place of the many errors that follow from it.
//!
//! An explanation is a guess at what was meant. The tree is judged again under that guess, so that
//! a defect which it does not explain is still reported.

use super::claimed::claimed_instances;
use super::extents::Regions;
use super::payloads::is_in_pieces;
use super::pieces::with_clipping_error;
use super::printed::Printed;
use super::sides::why_invalid;
use super::verdict::judge;
use super::wrong_payloads::wrong_payloads;
use crate::oracle::pairing::PayloadEntry;
use crate::oracle::{Finding, Findings, Kind, Strictness, Survey};
use crate::scene::InstanceSet;

/// The boxes of fewer pairs of leaves than this can touch by chance.
const BEYOND_CHANCE: usize = 4;

/// Puts the cause of the judge's findings in their place, where they evidently have one.
/// `instances_are_leaves` says that nothing but the tree itself names the instances.
pub fn explain(
    tree: &Survey,
    instances: &InstanceSet,
    strictness: Strictness,
    instances_are_leaves: bool,
    findings: &mut Findings,
) {
    if findings.counts().keys().any(|&kind| is_about_instances(kind) && kind.is_defect()) {
        let has_repeats = findings.counts().contains_key(&Kind::DuplicateInstance);
        let may_be_split = has_repeats && matches!(strictness, Strictness::Foreign { .. });
        let of_table = || {
            misnamed(tree, instances, strictness).or_else(|| rounded(tree, instances, strictness))
        };
        let explained =
            (may_be_split.then(|| splits(tree, instances, instances_are_leaves)).flatten())
                .or_else(|| (!instances_are_leaves).then(of_table)?);
        if let Some((explanation, mut rest)) = explained {
            findings.remove(is_about_instances);
            rest.remove(|kind| !is_about_instances(kind));
            findings.push(explanation);
            findings.append(rest);
        }
    }
    if instances_are_leaves {
        // Padding is measured from the instances, which are unknown.
        findings.remove(|kind| kind == Kind::Padding);
        findings.extend(leaves_are_the_scene(tree));
    } else {
        name_invalid_rows(instances, findings);
    }
}

/// The kinds that depend on what the instances are taken to be.
fn is_about_instances(kind: Kind) -> bool {
    is_about_payloads(kind)
        || matches!(kind, Kind::WrongLeafBox | Kind::BoxTooSmall | Kind::LooseBox | Kind::Padding)
}

fn is_about_payloads(kind: Kind) -> bool {
    matches!(kind, Kind::UnknownInstance | Kind::DuplicateInstance | Kind::MissingInstance)
}

/// An explanation, and the findings that remain under it.
type Explained = Option<(Finding, Findings)>;

fn misnamed(tree: &Survey, instances: &InstanceSet, strictness: Strictness) -> Explained {
    let explanation = wrong_payloads(tree, instances, strictness)?;
    let mut rest = judge(tree, &claimed_instances(tree), strictness);
    rest.remove(|kind| is_about_payloads(kind) || kind == Kind::Padding);
    Some((explanation, rest))
}

fn rounded(tree: &Survey, instances: &InstanceSet, strictness: Strictness) -> Explained {
    // Our own builders are given the table's numbers, however short they are.
    let tolerance = match strictness {
        Strictness::Exact => return None,
        Strictness::Foreign { tolerance } => Some(f64::from(tolerance)),
        Strictness::Splits => None,
    };
    let Printed { precision, restored, moved, largest } = Printed::of(tree, instances)?;
    let rest = judge(tree, &restored, strictness);
    let is_covered = tolerance.is_some_and(|tolerance| largest <= tolerance);
    let enough = (largest as f32).next_up();
    let (kind, advice) = match (rest.first_error(), tolerance) {
        (None, _) if is_covered => (
            Kind::RoundingTolerated,
            "--tolerance covers that, so a box that is short by less would not show".into(),
        ),
        (None, Some(_)) => (
            Kind::RoundedInstances,
            format!(
                "Print it with nine digits (%.9g), or allow for that with --tolerance {enough}"
            ),
        ),
        (None, None) => (Kind::RoundedInstances, "Print it with nine digits (%.9g)".into()),
        (Some(_), _) => {
            (Kind::RoundedInstances, "Other errors remain. Print it with nine digits (%.9g)".into())
        }
    };
    let message = format!(
        "the table looks printed with {precision}: {moved} of its numbers differ from the leaves' \
         only by that rounding, by up to {:?}. {advice}",
        largest as f32
    );
    Some((Finding::new(kind, message), rest))
}

fn splits(tree: &Survey, instances: &InstanceSet, instances_are_leaves: bool) -> Explained {
    let regions = Regions::of(tree);
    let (mut repeated, mut in_pieces, mut pairs, mut touching) = (0, 0, 0, 0);
    let runs = tree.leaves_by_payload().chunk_by(PayloadEntry::has_payload_of);
    for leaves in runs.filter(|leaves| leaves.len() > 1) {
        let Some(row) = instances.row_of(leaves[0].payload()) else { continue };
        let own = &instances.boxes()[row.get()];
        let is_split = is_in_pieces(&regions, own, leaves);
        repeated += 1;
        in_pieces += usize::from(is_split);
        if let [a, b] = leaves {
            let [a, b] = [a, b].map(|entry| regions.of_leaf(entry.leaf()));
            pairs += 1;
            touching +=
                usize::from(is_split && with_clipping_error(a, own).intersection(b).is_some());
        }
    }
    let are_many = touching >= BEYOND_CHANCE && 2 * touching > pairs;
    // A claimed instance is the union of its leaves, so that they span it shows nothing.
    if !are_many && (in_pieces == 0 || instances_are_leaves) {
        return None;
    }
    let rest = judge(tree, instances, Strictness::Splits);
    // A payload that was overwritten also loses an instance.
    let is_evident = rest.first_error().is_none()
        || are_many
            && rest.counts().get(&Kind::MissingInstance).is_none_or(|&lost| 2 * lost < touching);
    let message = format!(
        "the tree looks built with spatial splits: {repeated} of {} instances are in several \
         leaves, whose boxes clip them. If that is meant, judge it with --splits",
        instances.len()
    );
    is_evident.then(|| (Finding::new(Kind::SpatialSplits, message), rest))
}

/// Only a note, since the right tree over identical instances has the same bytes.
fn leaves_are_the_scene(tree: &Survey) -> Option<Finding> {
    let scene = tree.bounds(tree.root()?);
    let leaves = || tree.leaves().iter().filter(|&&leaf| !tree.payloads(leaf).is_empty());
    let message = "every leaf has the box of the whole scene, which is right only if the \
                   instances all have that box; name the instances with --against";
    (leaves().all(|&leaf| tree.bounds(leaf) == scene) && leaves().count() > 1 && scene.is_valid())
        .then(|| Finding::new(Kind::LeavesAreTheScene, message))
}

fn name_invalid_rows(instances: &InstanceSet, findings: &mut Findings) {
    let about_leaves = findings.listed_mut().iter_mut().filter(|it| it.kind.breaks_tree());
    for finding in about_leaves {
        let Some(row) = finding.row else { continue };
        if let Some(own) = instances.boxes().get(row.get()).filter(|own| !own.is_valid()) {
            finding.message +=
                &format!("; input row {row} is itself invalid: {}", why_invalid(own));
        }
    }
}
