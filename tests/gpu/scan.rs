//! The scan on its own, with and without late tiles.

use tlascope::gpu::plans::SCAN_TILE;
use tlascope::gpu::{DeviceLimits, Pipeline, Scan, Shaders};

use crate::support::{FULL, Rig, SMALLEST, around, edit, edited, random_words, salted_keys};

const POST: &str = "fn post(tile: u32, flag: u32, sum: u32) {";

/// Two tiles in three never post, so every lookback past them has to fall back.
fn silent_tiles() -> (String, String) {
    edit("scan_state.wgsl", POST, &format!("{POST} if tile % 3u != 2u {{ return; }}"))
}

#[test]
fn sums_wrap_and_are_right_at_tile_edges() {
    let mut rig = Rig::new(&SMALLEST, Pipeline::Staged, &Shaders::default());
    for count in around([1, 4, SCAN_TILE, 2 * SCAN_TILE, 50 * SCAN_TILE]) {
        rig.check_scan(&random_words(count as usize, count.into()));
    }
}

#[test]
fn tiles_that_never_post_are_summed_by_the_fallback() {
    let mut rig = Rig::new(&FULL, Pipeline::Staged, &Shaders::edited([silent_tiles()].into()));
    rig.check_scan(&random_words(20 * SCAN_TILE as usize + 77, 4));
    rig.check_sort(&salted_keys(140_000, 4));
}

#[test]
#[should_panic(expected = "scan of")]
fn silent_tiles_do_reach_the_fallback() {
    let no_fallback = edit("scan.wgsl", "sum_of_tile(late_tile).total", "0u");
    let shaders = Shaders::edited([silent_tiles(), no_fallback].into());
    Rig::new(&FULL, Pipeline::Staged, &shaders)
        .check_scan(&random_words(2 * SCAN_TILE as usize, 4));
}

#[test]
fn halves_with_different_flags_count_as_a_failed_poll() {
    let second_half =
        "atomicMax(&scan_state.halves[2u * tile + 1u], (flag << 16u) | (sum >> 16u));";
    let torn = edited(
        "scan_state.wgsl",
        second_half,
        &format!("if flag == TOTAL || tile % 2u == 0u {{ {second_half} }}"),
    );
    Rig::new(&FULL, Pipeline::Staged, &torn).check_scan(&random_words(9 * SCAN_TILE as usize, 5));
}

#[test]
fn padding_workgroups_claim_no_tile() {
    let gpu = FULL.with_limits(DeviceLimits { workgroups_per_dimension: 4, ..*FULL.limits() });
    Rig::new(&gpu, Pipeline::Staged, &Shaders::default())
        .check_scan(&random_words(7 * SCAN_TILE as usize, 6));
}

#[test]
fn the_count_word_decides_how_much_is_scanned() {
    let capacity = 2 * SCAN_TILE;
    let words = [vec![6, 0, 0, 0], vec![1; capacity as usize]].concat();
    let (input, output) = (FULL.upload("in", &words).unwrap(), FULL.upload("out", &words).unwrap());
    Scan::new(&FULL, Shaders::default())
        .unwrap()
        .prepare(&input, &output, capacity)
        .unwrap()
        .submit();
    let scanned: Vec<u32> = FULL.read(&output, words.len()).unwrap();
    assert_eq!(scanned[..10], [6, 0, 0, 0, 1, 2, 3, 4, 5, 6]);
    assert_eq!(scanned[12..], words[12..]);
}
