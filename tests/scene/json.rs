use crate::files::{assert_refused, coordinates, load, names};

#[test]
fn an_instance_may_have_any_usual_shape() {
    for instance in [
        r#"{"min": [1, 2, 3], "max": [4, 5, 6], "tags": [{"a": null}]}"#,
        r#"{"Max": {"z": 6, "y": 5, "x": 4}, "Min": {"x": 1, "y": 2, "z": "3"}}"#,
        r#"{"bounds": {"center": [2.5, 3.5, 4.5], "halfExtents": [1.5, 1.5, 1.5]}}"#,
        r#"{"minX": 1, "minY": 2, "minZ": 3, "maxX": 4, "maxY": 5, "maxZ": 6e0}"#,
        "[1, 2, 3, 4, 5, 6]",
        "[[1, 2, 3], [4, 5, 6]]",
    ] {
        let list = format!("[{instance}, [0, 0, 0, 1, 1, 1]]");
        for text in [format!(r#"{{"up": [0, 1, 0], "Instances": {list}}}"#), list] {
            let set = load("a.json", &text).unwrap();
            let expected = [[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]];
            assert_eq!(coordinates(&set), expected, "{text}");
        }
    }
}

#[test]
fn ids_and_names_are_kept() {
    let text = r#"[{"id": 9, "min": [0, 0, 0], "max": [1, 1, 1], "name": "caf\u00e9"},
                   {"id": 4, "min": [0, 0, 0], "max": [1, 1, 1], "name": null}]"#;
    let set = load("a.json", text).unwrap();
    assert_eq!((set.ids(), names(&set)), (Some(&[9, 4][..]), vec!["café", ""]));
}

#[test]
fn bare_nan_and_infinity_are_read_as_python_writes_them() {
    let text = r#"[{"name": "a\", NaN,\\", "min": [NaN, -Infinity, 0], "max": [1, 1, inf]}]"#;
    let set = load("a.json", text).unwrap();
    let [x, y, .., z] = coordinates(&set)[0];
    assert_eq!((x.is_nan(), y, z), (true, f32::NEG_INFINITY, f32::INFINITY));
    assert_eq!(names(&set), ["a\", NaN,\\"]);
}

#[test]
fn a_bad_list_is_refused_with_its_place() {
    let unit = r#""min": [0, 0, 0], "max": [1, 1, 1]"#;
    for (text, cause) in [
        (
            format!("[{{{unit}}},\n{{\"min\": [0, 0, 0]}}]"),
            "instance 1 on line 2: nothing is named max_x",
        ),
        (format!("[{{{}}}]", unit.replace("1]", "true]")), "\"max.2\": \"true\" is not a number"),
        (format!("[{{{unit}, \"id\": 1}}, {{{unit}}}]"), "only 1 of the 2 instances have an id"),
        (format!("[{{{unit}}},\n{{"), "line 2"),
        (r#"[[0, 0, 0, 1, 1, "1,500"]]"#.into(), "has a comma"),
        (r#"{"tags": [ ]}"#.into(), "no list called \"instances\""),
        ("[[1, 2, 3]]".into(), "it has 3 values"),
        (r#"{"a": [], "b": []}"#.into(), "no list called \"instances\""),
        (format!("{}{}", "[".repeat(100_000), "]".repeat(100_000)), "nested past the limit of 32"),
    ] {
        assert_refused(load("a.json", text), cause);
    }
}

#[test]
fn a_list_of_nodes_is_refused() {
    let bounds = r#""min": [0, 0, 0], "max": [1, 1, 1]"#;
    let nested = format!(r#""left": {{{bounds}}}, "right": {{{bounds}}}"#);
    for links in [r#""left": 1, "right": null"#, r#""children": [1, 2]"#, &nested] {
        let text = format!(r#"{{"nodes": [{{{bounds}, "id": 0}}, {{{bounds}, {links}}}]}}"#);
        assert_refused(load("a.json", text), "nodes of a tree, not instances");
    }
    let sides = format!(r#"[{{{bounds}, "left": 0.5, "right": 1, "parent": 0, "count": 2}}]"#);
    assert_eq!(load("a.json", sides).unwrap().len(), 1);
}
