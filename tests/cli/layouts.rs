//! Other builders' trees, from their files to a verdict, a fixture and a shrunk case.

use tlascope::formats::{Buffers, PRESETS};
use tlascope::oracle::lbvh;
use tlascope::scene::Generator;
use tlascope::tlas::Aabb;

use crate::Desk;
use crate::writer::{Tree, encode, write};

const SCENE: &str = "gen:uniform,n=200,seed=1";

fn boxes() -> Vec<Aabb> {
    Generator::Uniform.generate(200, 1).boxes().to_vec()
}

fn save(desk: &Desk, folder: &str, buffers: &Buffers) {
    buffers.iter().for_each(|(name, bytes)| desk.write(&format!("{folder}/{name}.bin"), bytes));
}

/// A tinybvh tree whose first leaf ends short of its instances.
fn short_leaf() -> Buffers {
    let mut tree = Tree::for_preset("tinybvh", &boxes());
    let mut node = &mut tree;
    while !node.is_leaf() {
        node = &mut node.children[0];
    }
    node.bounds.max.x = node.bounds.min.x;
    encode("tinybvh", &tree)
}

#[test]
fn every_preset_passes_its_own_tree_and_auto_reads_the_same_one_or_says_that_it_cannot() {
    let (desk, mut found) = (Desk::new(), 0);
    for name in PRESETS.iter().map(|preset| preset.name) {
        save(&desk, name, &write(name, &boxes()));
        let check = |layout| format!("check {name}/nodes.bin --layout {layout} --against {SCENE}");
        let named = desk.json(0, &check(name))["runs"][0].take();
        assert_eq!((&named["instances"], &named["layout"]), (&200.into(), &name.into()));

        let output = desk.command(&(check("auto") + " --json")).output().unwrap();
        let auto: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        if output.status.code() == Some(2) {
            assert!(auto.to_string().contains("several layouts fit"), "{name}: {auto}");
        } else {
            assert_eq!(
                (&auto["ok"], &auto["runs"][0]["sah"]),
                (&true.into(), &named["sah"]),
                "{name}"
            );
            found += 1;
        }
    }
    assert!(found + 2 >= PRESETS.len(), "auto found {found}");
}

#[test]
fn auto_finds_plain_layouts_and_gives_up_on_noise() {
    let desk = Desk::new();
    let bytes = lbvh::build(&Generator::Uniform.generate(200, 1)).to_bytes();
    desk.write("ours.bin", &bytes);
    desk.write("bare.bin", &bytes[4..]);
    desk.write("noise.bin", Vec::from_iter((0..6400_u32).map(|at| (at.pow(2) >> 3) as u8)));
    assert!(desk.run(0, "check ours.bin --layout auto").first_line().contains("our own format"));
    assert!(desk.run(0, "check bare.bin --layout auto").first_line().contains("header=0,"));
    desk.refuses("check noise.bin --layout auto", "no preset or plain layout fits");
}

#[test]
fn a_wrong_layout_is_one_finding_that_names_the_right_one_and_gives_no_figure() {
    let desk = Desk::new();
    save(&desk, "tiny", &write("tinybvh", &boxes()));
    let keys = "header=0,root=0,max=16,left=12,right=adjacent,payload=12,leaf=28:nonzero";
    for (layout, against) in [("bullet", ""), ("tinybvh-gpu", SCENE), (keys, ""), (keys, SCENE)] {
        let against =
            if against.is_empty() { String::new() } else { format!("--against {against}") };
        let run =
            desk.json(1, &format!("check tiny/nodes.bin --layout {layout} {against}"))["runs"][0]
                .take();
        assert_eq!(run["finding_counts"], serde_json::json!({ "wrong-layout": 1 }), "{layout}");
        assert!(
            run["findings"][0]["message"].as_str().unwrap().contains("--layout tinybvh"),
            "{run}"
        );
        assert!(run["sah"].is_null());
    }

    // A defect under the right layout is not put down to the layout.
    save(&desk, "short", &short_leaf());
    let run = desk.run(1, &format!("check short/nodes.bin --layout tinybvh --against {SCENE}"));
    assert!(!run.stdout.contains("wrong-layout"), "{}", run.stdout);
    let run = desk.run(1, &format!("check short/nodes.bin --layout auto --against {SCENE}"));
    assert!(run.first_line().contains("read as tinybvh, found by auto"), "{}", run.stdout);
}

#[test]
fn a_lone_leaf_among_garbage_is_not_blamed() {
    let desk = Desk::new();
    let bytes = lbvh::build(&Generator::Uniform.generate(1, 1)).to_bytes();
    desk.write("one.tlas", [bytes, vec![0xFF; 3200]].concat());
    assert!(
        desk.run(0, "check one.tlas").first_line().contains("that the layout is the right one")
    );
    let run = desk.run(0, "check one.tlas --against gen:uniform,n=1,seed=1");
    assert!(!run.stdout.contains("not checked"));
}

#[test]
fn the_boxes_of_large_leaves_never_pass_for_the_instances() {
    let desk = Desk::new();
    save(&desk, "tiny", &write("tinybvh", &boxes()));
    let dump = "tiny/nodes.bin --layout tinybvh";
    assert!(!desk.run(0, &format!("check {dump}")).stdout.contains("equal-codes"));
    for command in ["convert -o boxes.csv", "build --builder oracle -o ours.tlas"] {
        let run = desk.run(0, &format!("{command} {dump}"));
        assert!(run.first_line().contains("its leaf's box"), "{}", run.stdout);
    }
    desk.refuses("sweep --builder-cmd true --layout auto", "fit many layouts");
}

#[test]
fn padded_raw_boxes_point_to_their_stride() {
    let desk = Desk::new();
    let padded =
        Vec::from_iter(boxes()[..12].iter().map(|it| [it.min.extend(0.0), it.max.extend(0.0)]));
    desk.write("padded.bin", bytemuck::cast_slice::<_, u8>(&padded));
    let run = desk.run(1, "check padded.bin --builder oracle");
    assert!(
        run.stdout.lines().nth(1).unwrap().contains("--stride 32 --max-offset 16"),
        "{}",
        run.stdout
    );
    desk.run(0, "check padded.bin --builder oracle --stride 32 --max-offset 16");
}

#[test]
fn further_arrays_are_found_named_missed_and_never_overwritten() {
    let (desk, tree) = (Desk::new(), write("tinybvh", &boxes()));
    desk.write("frame7.bin", &tree["nodes"]);
    desk.write("prims.bin", &tree["indices"]);
    let check = format!("check frame7.bin --layout tinybvh --against {SCENE}");
    desk.refuses(&check, "--buffer indices=FILE");
    desk.run(0, &format!("{check} --buffer indices=prims.bin"));
    desk.refuses(&format!("{check} --buffer index=prims.bin"), "the layout reads indices");
    desk.write("frame7.indices.bin", &tree["indices"][..400]);
    assert_eq!(desk.json(1, &check)["runs"][0]["findings"][0]["kind"], "cut-off");
    desk.write("frame7.indices.bin", &tree["indices"]);
    desk.run(0, &check);
    desk.refuses("convert frame7.bin --layout tinybvh -o frame7.indices.bin", "would be lost");

    save(&desk, "one", &tree);
    assert_eq!(desk.json(0, "check one --layout tinybvh")["runs"].as_array().unwrap().len(), 1);
}

#[test]
fn presets_are_listed_and_written_out_and_an_edited_one_gives_its_line() {
    let desk = Desk::new();
    assert_eq!(desk.run(0, "layouts").stdout.lines().count(), PRESETS.len());
    desk.run(0, "layouts mine");
    save(&desk, "tiny", &write("tinybvh", &boxes()));
    let check = "check tiny/nodes.bin --layout mine/tinybvh.rhai";
    desk.run(0, check);
    desk.write("mine/tinybvh.rhai", "const STRIDE = 32;\r\nfn node(n) {\r\n    n.f33(0)\r\n}\r\n");
    desk.refuses(check, "line 3");
    desk.refuses("layouts mine", "has been edited");
    desk.refuses("check tiny/nodes.bin --layout tinybhv", "tinybvh");
}

#[test]
fn each_side_of_a_diff_has_its_own_layout() {
    let desk = Desk::new();
    save(&desk, "tiny", &write("tinybvh", &boxes()));
    save(&desk, "gpu", &write("tinybvh-gpu", &boxes()));
    desk.run(0, &format!("build {SCENE} --builder oracle -o ours.tlas"));
    for sides in ["ours.tlas tiny/nodes.bin", "tiny/nodes.bin ours.tlas"] {
        let diff = desk.json(0, &format!("diff {sides} --layout tinybvh --against {SCENE}"));
        assert_eq!(diff["same_leaves"], true);
    }
    let both = "diff tiny/nodes.bin gpu/nodes.bin --layout tinybvh --layout-b tinybvh-gpu";
    assert_eq!(desk.json(0, &format!("{both} --against {SCENE}"))["identical"], true);
}

#[test]
fn the_costs_of_the_sah_can_be_set_and_a_tree_converts_to_ours() {
    let desk = Desk::new();
    save(&desk, "wide", &write("obvhs-cwbvh", &boxes()));
    let dump = format!("wide/nodes.bin --layout obvhs-cwbvh --against {SCENE}");
    let sah =
        |costs| desk.json(0, &format!("check {dump} {costs}"))["runs"][0]["sah"].as_f64().unwrap();
    let parts = 1.2 * sah("--costs 1,0") + sah("--costs 0,1");
    assert!((parts / sah("") - 1.0).abs() < 1e-12);

    assert!(desk.run(0, &format!("convert {dump} -o copy.tlas")).stdout.contains("binarised copy"));
    desk.run(0, &format!("check copy.tlas --against {SCENE} --tolerance 100"));
}

#[cfg(unix)]
#[test]
fn a_program_returns_further_arrays_and_its_fixture_carries_the_layout() {
    let desk = Desk::new();
    save(&desk, "short", &short_leaf());
    let copy = r#"sh -c 'cp short/nodes.bin "$2" && cp short/indices.bin "${2%/*}"' -"#;
    let program = format!("--builder-cmd {} --layout tinybvh", shlex::try_quote(copy).unwrap());
    let first = desk.json(1, &format!("check {SCENE} {program}"))["runs"][0].take();

    let shrunk =
        desk.json(1, &format!("shrink {SCENE} {program} -o short.case.json"))["runs"][0].take();
    assert_eq!(first["findings"][0]["kind"], "box-too-small");
    assert!(shrunk["finding_counts"]["box-too-small"].is_u64());
    let rebuilt =
        format!("check short.case.json --builder-cmd {}", shlex::try_quote(copy).unwrap());
    assert_eq!(desk.json(1, &rebuilt)["runs"][0]["findings"], shrunk["findings"]);
    std::fs::remove_dir_all(desk.path("short")).unwrap();
    let replayed = desk.json(1, "check short.case.json")["runs"][0].take();
    assert_eq!(
        (&replayed["layout"], &replayed["findings"]),
        (&"tinybvh".into(), &shrunk["findings"])
    );
}

#[test]
fn a_sweep_leaves_generators_out_and_says_so() {
    let desk = Desk::new();
    let run = desk.run(0, "sweep --builder oracle --n 5 --only uniform,grid,line --skip grid");
    assert!(run.stdout.contains("2 of 2 cases") && run.stdout.contains("grid, which was skipped"));
    desk.refuses("sweep --only grid --skip grid", "nothing to sweep");
}
