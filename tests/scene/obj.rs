use tlascope::case::SourceOptions;
use tlascope::formats::obj::ObjBoxes;
use tlascope::scene::InstanceSet;

use crate::files::{assert_refused, coordinates, instances_of, load, load_with, names};

const HOUSE: &str = "\
v 0 0 0\nv\t1 0 0 0.5 0.5 0.5\nv 1 2 0 # a note\nv 0 \\\n 1 0
o house\ng wall\nf 1/1/1 2//1 3/2 4\ng roof\nf -1 -2 5
v 0 0 9
o shed\ng wall\nf 1 2 -1\nl 1 2\n";

fn house(obj_boxes: ObjBoxes) -> InstanceSet {
    let options = SourceOptions { obj_boxes, ..SourceOptions::default() };
    load_with("a.obj", HOUSE, &options).map(instances_of).unwrap()
}

fn highest_corners(set: &InstanceSet) -> Vec<[f32; 3]> {
    coordinates(set).iter().map(|[.., x, y, z]| [*x, *y, *z]).collect()
}

#[test]
fn faces_become_fans_of_triangles() {
    let set = house(ObjBoxes::Triangle);
    let expected = [[1.0, 2.0, 0.0], [1.0, 2.0, 0.0], [1.0, 2.0, 9.0], [1.0, 0.0, 9.0]];
    assert_eq!(highest_corners(&set), expected);
    assert_eq!(names(&set), ["wall", "wall", "roof", "wall"]);
}

#[test]
fn objects_and_groups_each_become_one_box() {
    let (objects, groups) = (house(ObjBoxes::Object), house(ObjBoxes::Group));
    assert_eq!(names(&objects), ["house", "shed"]);
    assert_eq!(highest_corners(&objects), [[1.0, 2.0, 9.0], [1.0, 0.0, 9.0]]);
    assert_eq!(names(&groups), ["wall", "roof"]);
    assert_eq!(highest_corners(&groups), [[1.0, 2.0, 9.0]; 2]);
}

#[test]
fn a_nan_vertex_makes_its_triangles_invalid() {
    let set = load("a.obj", HOUSE.replace("v 0 0 9", "v 0 nan 9")).unwrap();
    assert_eq!((set.len(), set.live_rows().len()), (4, 2));
}

#[test]
fn a_bad_statement_is_refused_with_its_line() {
    for (text, cause) in [
        ("v 0 0 0\nf 1 1 2", "line 2: there is no vertex 2"),
        ("v 0 0 0\nf 1 1 0", "line 2: there is no vertex 0"),
        ("v 0 0 0\nf 1 1 -2", "line 2: there is no vertex -2"),
        ("\r\nv 0 0", "line 2: a vertex needs three coordinates"),
        ("v 0 0 zero", "line 1: \"zero\" is not a number"),
        ("v 0 0 0\nl 1 1", "there are no faces"),
    ] {
        assert_refused(load("a.obj", text), cause);
    }
}
