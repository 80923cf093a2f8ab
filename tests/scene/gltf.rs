use base64::prelude::*;
use meshoptimizer_rs::{Workspace, codec};
use serde_json::{Value, json};
use tlascope::case::{RunError, Source, SourceOptions};
use tlascope::scene::InstanceSet;

use crate::files::{
    assert_refused, coordinates, instances_in, instances_of, load, load_with, names,
};

/// A document whose mesh 0 spans 0 to (1, 2, 3), and whose scene is node 0.
fn document(nodes: Value) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [{"name": "brick", "primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "count": 8, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 3]}],
    })
}

/// Two copies of the mesh, with one attribute that view 0 holds.
fn instanced(attribute: &str, accessor: Value, bytes: &[u8]) -> Value {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {attribute: 1}}});
    let mut gltf =
        document(json!([{"mesh": 0, "translation": [100, 0, 0], "extensions": instancing}]));
    gltf["accessors"].as_array_mut().unwrap().push(accessor);
    gltf["bufferViews"] = json!([{"buffer": 0, "byteLength": bytes.len()}]);
    let uri = format!("data:application/gltf-buffer;base64,{}", BASE64_STANDARD.encode(bytes));
    gltf["buffers"] = json!([{"uri": uri, "byteLength": bytes.len()}]);
    gltf
}

const MOVES: [f32; 6] = [0.0, 0.0, 0.0, 10.0, 20.0, 30.0];
const MOVED: [[f32; 6]; 2] =
    [[100.0, 0.0, 0.0, 101.0, 2.0, 3.0], [110.0, 20.0, 30.0, 111.0, 22.0, 33.0]];

fn moved(bytes: &[u8]) -> Value {
    instanced(
        "TRANSLATION",
        json!({"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"}),
        bytes,
    )
}

fn read(gltf: &Value) -> Result<InstanceSet, RunError> {
    load("a.gltf", gltf.to_string())
}

#[test]
fn transforms_compose_from_the_root_and_names_are_kept() {
    let swap_x_and_y = [0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1];
    let set = read(&document(json!([
        {"scale": [-2, 1, 1], "children": [2.0, 1]},
        {"mesh": 0},
        {"mesh": 0, "name": "turned", "matrix": swap_x_and_y},
        {"mesh": 0, "name": "in no scene"},
    ])))
    .unwrap();
    assert_eq!(
        coordinates(&set),
        [[-14.0, 0.0, 0.0, -10.0, 1.0, 3.0], [-2.0, 0.0, 0.0, 0.0, 2.0, 3.0]]
    );
    assert_eq!(names(&set), ["turned", "brick"]);
}

#[test]
fn far_boxes_are_rounded_outwards() {
    let set = read(&document(json!([{"mesh": 0, "translation": [6_378_137.4, 0, 0]}]))).unwrap();
    assert_eq!(coordinates(&set), [[6_378_137.0, 0.0, 0.0, 6_378_138.5, 2.0, 3.0]]);
}

#[test]
fn a_hierarchy_may_have_any_depth() {
    let link = |child| json!({"translation": [1, 0, 0], "children": [child]});
    let nodes = (1..=50_000).map(link).chain([json!({"mesh": 0})]).collect();
    assert_eq!(coordinates(&read(&document(nodes)).unwrap())[0][0], 50_000.0);
}

#[test]
fn a_scene_is_chosen_by_index_or_name() {
    let mut gltf = document(json!([{"mesh": 0, "name": "a"}, {"mesh": 0, "name": "b"}]));
    gltf["scenes"] = json!([{"nodes": [0], "name": "day"}, {"nodes": [1]}]);
    gltf["scene"] = json!(1);
    let choose = |scene: Option<&str>| {
        let options = SourceOptions { scene: scene.map(Into::into), ..Default::default() };
        load_with("a.gltf", gltf.to_string(), &options).map(instances_of)
    };
    let chosen =
        [None, Some("0"), Some("day")].map(|scene| names(&choose(scene).unwrap()).concat());
    assert_eq!(chosen, ["b", "a", "a"]);
    assert_refused(choose(Some("night")), "no scene \"night\"; the file has 2: 0 \"day\", 1");
}

#[test]
fn instanced_rotations_may_be_normalized_integers() {
    let accessor = json!({"bufferView": 0, "componentType": 5120, "normalized": true, "count": 2, "type": "VEC4"});
    let set = read(&instanced("ROTATION", accessor, &[0, 0, 0, 127, 0, 0, 0x80, 0])).unwrap();
    assert_eq!(coordinates(&set), [MOVED[0], [99.0, -2.0, 0.0, 100.0, 0.0, 3.0]]);
}

#[test]
fn instanced_attributes_may_be_sparse() {
    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": 0, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 4},
    });
    let accessor = json!({"componentType": 5126, "count": 2, "type": "VEC3", "sparse": sparse});
    let with_index = |index| {
        let bytes = [&[index, 0, 0, 0], bytemuck::cast_slice(&MOVES[3..])].concat();
        read(&instanced("TRANSLATION", accessor.clone(), &bytes))
    };
    assert_eq!(coordinates(&with_index(1).unwrap()), MOVED);
    assert_refused(with_index(2), "sparse index 2 is past");
}

#[test]
fn instanced_attributes_may_be_packed_by_meshopt() {
    // The exponential filter keeps a 24-bit mantissa below an exponent, which is 0 here.
    let filtered = MOVES.map(|value| value as u32);
    let packed = codec::encode_vertex_buffer(
        bytemuck::cast_slice(&filtered),
        2,
        12,
        Default::default(),
        &mut Workspace::default(),
    )
    .unwrap();
    let with_count = |count: u32| {
        let mut gltf = moved(&packed);
        gltf["buffers"].as_array_mut().unwrap().push(json!({"byteLength": 24}));
        gltf["bufferViews"] = json!([{"buffer": 1, "byteLength": 24, "extensions": {"EXT_meshopt_compression": {
            "buffer": 0, "byteLength": packed.len(), "byteStride": 12, "count": count,
            "mode": "ATTRIBUTES", "filter": "EXPONENTIAL",
        }}}]);
        read(&gltf)
    };
    assert_eq!(coordinates(&with_count(2).unwrap()), MOVED);
    assert_refused(with_count(50_000_000), "cannot hold 50000000 elements");
}

#[test]
fn a_nan_transform_gives_an_invalid_row() {
    let set = read(&moved(bytemuck::cast_slice(&[0.0, 0.0, 0.0, 0.0, f32::NAN, 0.0]))).unwrap();
    assert_eq!((set.len(), set.live_rows().len()), (2, 1));
}

#[test]
fn buffers_come_from_local_files_by_escaped_relative_paths() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, buffer) = (folder.path().join("a.gltf"), folder.path().join("né 1.bin"));
    std::fs::write(&buffer, bytemuck::cast_slice(&MOVES)).unwrap();
    let with_uri = |uri: &str| {
        let mut gltf = moved(&[0; 24]);
        gltf["buffers"][0]["uri"] = uri.into();
        std::fs::write(&scene, gltf.to_string()).unwrap();
        instances_in(&Source::File(scene.clone()))
    };
    assert_eq!(coordinates(&with_uri("n%C3%A9%201.bin").unwrap()), MOVED);
    assert_refused(with_uri("gone.bin"), "gone.bin");
    assert_refused(with_uri("other:a.bin"), "only local files");
    assert_refused(with_uri(buffer.to_str().unwrap()), "only local files");
}

#[test]
fn a_glb_holds_its_buffer_and_may_have_other_chunks() {
    let mut gltf = moved(&[0; 24]);
    gltf["buffers"] = json!([{"byteLength": 24}]);
    let chunk =
        |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let json = chunk(b"JSON", format!("{:1000}", gltf.to_string()).as_bytes());
    let chunks =
        [json, chunk(b"BIN\0", bytemuck::cast_slice(&MOVES)), chunk(b"MORE", b"")].concat();
    let glb = [b"glTF\x02\0\0\0", &(12 + chunks.len() as u32).to_le_bytes()[..], &chunks].concat();
    assert_eq!(coordinates(&load("a.glb", &glb).unwrap()), MOVED);
    for length in [6, 30, glb.len() - 1] {
        assert_refused(load("a.glb", &glb[..length]), "the file is cut off");
    }
}

#[test]
fn an_impossible_document_is_refused_with_the_cause() {
    let counting = |count: u64| {
        let mut gltf = moved(&[0; 24]);
        gltf["accessors"][1]["count"] = count.into();
        gltf
    };
    for (gltf, cause) in [
        (document(json!([{"children": [1]}, {"children": [0]}])), "form a cycle: node 0"),
        (document(json!([{"children": [1]}, {"children": [1]}])), "form a cycle or share a child"),
        (document(json!([{"children": [5]}])), "there is no node 5"),
        (document(json!([{"mesh": 3}])), "node 0: there is no mesh 3"),
        (counting(30_000_000), "counts 30000000 elements, but buffer view 0 holds 2"),
        (counting(u64::MAX), "past the limit of 33554432"),
        (json!({"asset": {"version": "1.0"}, "nodes": {}}), "this is glTF \"1.0\""),
        (json!({"instances": []}), "this is not valid glTF"),
    ] {
        assert_refused(read(&gltf), cause);
    }
}

#[test]
fn inverted_bounds_give_an_invalid_instance() {
    let document = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "count": 0, "type": "VEC3",
            "min": [3e38, 3e38, 3e38], "max": [-3e38, -3e38, -3e38]}]}"#;
    let set = load("a.gltf", document).unwrap();
    assert_eq!((set.len(), set.live_rows().len()), (1, 0));
}

#[test]
fn every_local_file_that_a_document_names_is_listed() {
    let mut gltf = document(json!([{"mesh": 0}]));
    gltf["buffers"] = json!([{"uri": "my%20scene.bin"}, {}, {"uri": "data:;base64,AA"}]);
    gltf["images"] = json!([
        {"uri": 7},
        {"uri": "../maps/a.png"},
        {"uri": "https://example.com/b.png"},
        {"uri": "/maps/c.png"},
        {"uri": "file:///maps/d%23.png"},
    ]);
    let text = gltf.to_string().into_bytes();
    let header = [2, 20 + text.len() as u32, text.len() as u32];
    let binary = [b"glTF", bytemuck::cast_slice(&header), b"JSON", &text].concat();
    let folder = tempfile::tempdir().unwrap();
    let expected = ["my scene.bin", "../maps/a.png", "/maps/c.png", "/maps/d#.png"];
    for (name, bytes) in [("a.gltf", text), ("a.glb", binary)] {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let files = tlascope::formats::gltf::referenced_files(&path).unwrap();
        assert_eq!(files, expected.map(|file| folder.path().join(file)));
    }
}
