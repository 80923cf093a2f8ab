//! Why Karras's rule divides a node where it does.

use egui::text::LayoutJob;
use egui::{Color32, TextFormat, Ui};

use crate::app::model::Inspected;
use crate::app::theme::{self, Palette};
use crate::app::widgets;
use crate::oracle::lbvh;
use crate::tlas::{NodeIndex, SortedPosition};

const KEY_BITS: u32 = 30;

pub fn show(ui: &mut Ui, tree: &Inspected, node: NodeIndex) {
    let (palette, range) = (Palette::of(ui), tree.survey.leaf_range(node));
    let Some(&first_child) = tree.survey.bvh().links(node).first() else {
        // The code of a shared, rounded or clipped box is not that of any instance.
        let is_exact = !tree.survey.bvh().is_conservative()
            && tree.instance_bounds(node).is_none_or(|own| own == tree.survey.bounds(node));
        if is_exact && tree.survey.payloads(node).len() == 1 {
            let help = "The cells of its centre, 10 bits for each axis, interleaved with x lowest.";
            widgets::heading(ui, "Morton code", help, |_| {});
            bits(ui, tree.keys[range.start], KEY_BITS, None, palette.text);
        }
        return;
    };
    let help =
        "An LBVH splits a range of sorted Morton codes at the highest bit in which they differ.";
    widgets::heading(ui, "Why it splits here", help, |_| {});
    let second = tree.survey.leaf_range(first_child).end;
    let why_not = if !tree.is_lbvh() {
        Some("Morton codes explain only the splits of an intact LBVH.")
    } else if !(range.start + 1..range.end).contains(&second) {
        Some("A child has no leaves, so there is no split.")
    } else {
        None
    };
    if let Some(why_not) = why_not {
        ui.weak(why_not);
        return;
    }

    let positions = [second - 1, second].map(|position| position as u32);
    let keys = [second - 1, second].map(|position| tree.keys[position]);
    let deciding = |[a, b]: [u32; 2]| (a ^ b).checked_ilog2();
    let mut pair = |words: [u32; 2], width| {
        for (word, colour) in words.into_iter().zip(palette.children) {
            bits(ui, word, width, deciding(words), colour);
        }
    };
    pair(keys, KEY_BITS);
    let [left, right] = positions;
    let reason = if let Some(bit) = deciding(keys) {
        let (axis, level) = (["x", "y", "z"][bit as usize % 3], (KEY_BITS - 1 - bit) / 3 + 1);
        format!(
            "The keys at {left} and {right} first differ in bit {bit}: {axis}, level {level} of 10."
        )
    } else {
        pair(positions, (right.ilog2() + 1).next_multiple_of(3));
        let bit = right.trailing_zeros();
        format!(
            "The keys are equal, so their positions {left} and {right} break the tie, in bit {bit}."
        )
    };
    ui.label(reason);

    let ends = [range.start, range.end - 1].map(|position| SortedPosition(position as u32));
    let karras = lbvh::split(&tree.keys, ends);
    if karras.0 != left {
        ui.colored_label(palette.error, format!("Karras's rule splits after {karras} instead."));
    }
}

/// A word in binary, three bits to a group, with one bit marked and those after it dimmed.
fn bits(ui: &mut Ui, word: u32, width: u32, marked: Option<u32>, mark: Color32) {
    let (palette, mut job) = (Palette::of(ui), LayoutJob::default());
    for bit in (0..width).rev() {
        let (color, background) = match Some(bit).cmp(&marked) {
            std::cmp::Ordering::Greater => (palette.text, Color32::TRANSPARENT),
            std::cmp::Ordering::Equal => (palette.canvas, mark),
            std::cmp::Ordering::Less => (palette.weak, Color32::TRANSPARENT),
        };
        let gap = if bit % 3 == 2 && bit + 1 < width { 4.0 } else { 0.0 };
        let format = TextFormat { background, ..TextFormat::simple(theme::MONO, color) };
        job.append(if word >> bit & 1 == 1 { "1" } else { "0" }, gap, format);
    }
    ui.add(egui::Label::new(job).extend());
}
