//! `bench`. Times are only ever checked for being there.

use serde_json::Value;

use crate::Desk;

fn column<'a>(json: &'a Value, field: &str) -> Vec<&'a str> {
    json["runs"].as_array().unwrap().iter().map(|run| run[field].as_str().unwrap()).collect()
}

#[test]
fn both_gpu_builders_are_timed_whole_and_by_pass() {
    let json = Desk::new().json(0, "bench gen:uniform,n=3k --samples 3 --sample-for 600");
    assert_eq!(column(&json, "builder"), ["gpu", "gpu-staged"]);
    assert!(json["adapter"]["name"].is_string() && json["adapter"]["software"].is_boolean());
    for run in json["runs"].as_array().unwrap() {
        for times in [&run["whole"], &run["parts"][0], &run["recording"]] {
            let [median, p95] = ["median_us", "p95_us"].map(|key| times[key].as_f64().unwrap());
            assert!(0.0 < median && median <= p95 && times["samples"] == 3, "{times}");
        }
        assert!(run["scratch_bytes"].is_u64());
    }
}

#[test]
fn a_wrong_tree_fails_however_fast_it_came() {
    let arguments = "bench gen:identical,n=100 --fault midpoint-split --versus legacy --samples 1";
    let json = Desk::new().json(1, arguments);
    assert_eq!(column(&json, "builder"), ["gpu-staged", "legacy"]);
    assert_eq!(json["runs"][0]["error"]["severity"], "error");
    assert!(json["runs"][1]["error"].is_null());
}

#[test]
fn the_other_tasks_are_timed_on_request() {
    let tasks =
        ["viewport", "heatmap", "animation", "window", "load", "judge", "diff", "save", "shrink"];
    let arguments = format!("bench gen:uniform,n=20 --samples 1 --task {}", tasks.join(","));
    let json = Desk::new().json(0, &arguments);
    assert_eq!(column(&json, "task"), tasks);
    for run in json["runs"].as_array().unwrap() {
        assert!(run["whole"]["median_us"].as_f64().unwrap() > 0.0, "{run}");
    }
    // The first picture, the selection, and a still frame for each tab.
    assert_eq!(json["runs"][3]["parts"].as_array().unwrap().len(), 2 + 8);
}
