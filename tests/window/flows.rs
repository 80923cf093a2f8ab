//! Stepping N, switching sides, selecting, and following differences.

use egui::Key;
use egui_kittest::kittest::Queryable;

use crate::driver::Driver;

#[test]
fn it_opens_on_a_judged_and_timed_scene_and_then_rests() {
    let mut window = Driver::open(&[]);
    for text in ["✓ Valid", "19,999 nodes", "By leaf set", "subgroup width", "treelets"] {
        window.expect(text);
    }
    window.0.run_steps(4);
    assert!(!window.0.ctx.has_requested_repaint(), "{:?}", window.0.ctx.repaint_causes());
}

#[test]
fn n_steps_by_key_and_button_through_every_pane() {
    let mut window = Driver::open(&["gen:uniform,n=5"]);
    window.press(Key::CloseBracket);
    window.expect_label("13 nodes");
    window.click("One more instance");
    window.expect_label("15 nodes");
    window.press(Key::Comma);
    window.click("Previous edge case");
    window.expect_label("9 nodes");
    window.enter("N", "1");
    window.expect_label("1 node");
    for count in ["1 node", "0 nodes"] {
        window.expect_label(count);
        for tab in ["Findings tab", "Cost tab", "Topology tab"] {
            window.click(tab);
            window.expect("✓ Valid");
        }
        window.press(Key::Comma);
    }
    window.expect("No instances");
    window.expect("Both trees are empty");
}

#[test]
fn a_selected_leaf_follows_its_row_across_sides_and_steps() {
    let mut window = Driver::open(&["gen:uniform,n=17"]);
    window.enter("Go to node or row", "row 4");
    window.press(Key::Num1);
    window.expect_label("Viewport A");
    for (key, tree) in [(Key::Space, "Tree B"), (Key::Period, "Tree B"), (Key::Space, "Tree A")] {
        window.press(key);
        window.expect_label(tree);
        window.expect_label("row 4");
    }
    assert!(!window.has("Viewport B"));
    window.click("Split");
    window.expect_label("Viewport B");

    window.enter("Go to node or row", "row 99");
    window.expect("no leaf holds row 99");
    window.expect_label("row 4");
}

#[test]
fn arrow_keys_walk_the_tree_and_the_inspector_explains_each_split() {
    let mut window = Driver::open(&["gen:identical,n=3"]);
    for (key, title) in [
        (Key::ArrowRight, "Node 0"),
        (Key::ArrowRight, "Node 1"),
        (Key::ArrowDown, "Leaf 4"),
        (Key::ArrowUp, "Node 1"),
        (Key::ArrowLeft, "Node 0"),
    ] {
        window.press(key);
        window.expect_label(title);
    }
    window.expect("The keys are equal, so their positions 1 and 2 break the tie, in bit 1.");
    window.expect("4  (0x4)");
}

#[test]
fn a_click_in_the_viewport_picks_the_box_there_and_one_beside_it_deselects() {
    let mut window = Driver::open(&["gen:uniform,n=1"]);
    let picture = window.0.get_by_label("Viewport B").rect();
    window.click_at(picture.center());
    window.expect_label("Leaf 0");
    window.expect_label("Tree B");
    window.click_at(picture.right_top() + egui::vec2(-12.0, 12.0));
    assert!(!window.has("Leaf 0"));
}

#[test]
fn differences_are_followed_in_order_and_the_oracle_has_none() {
    let mut window = Driver::open(&["gen:uniform,n=17"]);
    window.press(Key::N);
    window.expect_label("Node 0");
    window.click("Next difference");
    window.expect_label("Node 1");
    window.expect_label("unmatched");
    window.press(Key::P);
    window.expect_label("Node 0");

    window.click("Against the oracle");
    window.expect("By index");
    window.expect("33 same");
    window.click("Differences only");
    window.expect("The trees are the same");
}

#[test]
fn a_histogram_bar_shows_its_depth() {
    let mut window = Driver::open(&["gen:uniform,n=17"]);
    let shown =
        |window: &Driver| window.0.get_by_role_and_label(egui::Role::ComboBox, "Show").value();
    window.click("Leaves at depth 3");
    assert_eq!(shown(&window).unwrap(), "Range");
    window.click("Leaves at depth 3");
    assert_eq!(shown(&window).unwrap(), "Tree");
}

#[test]
fn a_planted_fault_is_announced_and_its_finding_leads_to_the_defect() {
    let mut window = Driver::open(&["gen:identical,n=9"]);
    window.click("Builder of A");
    window.click("Midpoint split");
    window.expect("A has the fault midpoint-split planted");
    assert!(!window.has("Valid"));
    window.click_containing("✗ shared-node");
    window.expect("Byte offset");
    window.expect("has an error");
}

#[test]
fn the_cost_pane_blames_an_outlier() {
    let mut window = Driver::open(&["gen:outlier,n=500"]);
    window.click("Cost tab");
    window.click("An outlier");
    window.expect("Morton code");
    window.expect("Byte offset");
}

#[test]
fn without_a_usable_adapter_the_cpu_builders_stand_in() {
    let window = Driver::open(&["gen:grid,n=8", "--adapter", "no such card"]);
    window.expect("CPU builders only");
    window.expect("Oracle");
    window.expect("✓ Valid");
}

#[test]
fn menus_and_dialogs_have_every_glyph_and_close_again() {
    let mut window = Driver::open(&["gen:grid,n=8"]);
    for (menu, entry) in
        [("File", "Reload"), ("View", "Flip A and B"), ("Camera", "Z is up"), ("Go", "First child")]
    {
        window.click(menu);
        window.click(entry);
    }
    window.expect_label("Tree B");
    window.press(Key::F1);
    window.expect("Zoom to the cursor");
    window.press(Key::Escape);
    assert!(!window.has("Zoom to the cursor"));
    window.expect("Byte offset");
}

#[cfg(unix)]
#[test]
fn one_side_shows_while_the_other_stalls_and_cancel_ends_the_wait() {
    let stall = "sh -c 'sleep 20'";
    let mut window = Driver::start(&["gen:grid,n=8", "--builder-cmd", stall, "--versus", "gpu"]);
    window.wait_for("B valid, A building…");
    window.expect_label("15 nodes");
    window.expect("Building…");
    window.click("Cancel work");
    window.expect("Cancelled.");
    window.expect("A not judged");
}
