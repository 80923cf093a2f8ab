use crate::files::{assert_refused, coordinates, load, names};

const HEADER: &str = "min_x,min_y,min_z,max_x,max_y,max_z";
const ROWS: &str = "-1.5,0,2,1,0.25,3\n4,5,6,7,8,9.5\n";
const BOXES: [[f32; 6]; 2] = [[-1.5, 0.0, 2.0, 1.0, 0.25, 3.0], [4.0, 5.0, 6.0, 7.0, 8.0, 9.5]];

#[track_caller]
fn assert_reads(bytes: impl AsRef<[u8]>) {
    let text = String::from_utf8_lossy(bytes.as_ref());
    let set = load("a.CSV", &bytes).unwrap_or_else(|error| panic!("{error} in {text:?}"));
    assert_eq!(coordinates(&set), BOXES, "{text:?}");
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_boxes() {
    for table in [format!("{HEADER}\n{ROWS}"), ROWS.into()] {
        for separator in [",", ", ", ";", "\t", "|", " ", "   "] {
            let table = table.replace(',', separator);
            assert_reads(&table);
            assert_reads(table.trim_end());
            assert_reads(table.replace('\n', "\r\n"));
            assert_reads(table.replace('\n', "\r"));
            assert_reads(table.replace('\n', "\n\n  \n"));
            assert_reads(table.replace('\n', &format!("{separator}\n{}\n", separator.repeat(6))));
            assert_reads(table.replace('\n', "\n# a note\n"));
            assert_reads(format!("\u{feff}{table}"));
            assert_reads(format!("All the boxes that we had in frame 12, level 3\n\n2\n{table}"));
        }
        for separator in [";", "\t", " ", "; "] {
            assert_reads(table.replace(',', separator).replace('.', ","));
        }
        let quoted = format!("\"{}\"", table.trim().replace(',', "\",\"").replace('\n', "\"\n\""));
        assert_reads(quoted.replace('.', ","));
        assert_reads(quoted.replace(',', ", "));
        let utf_16: Vec<u16> = format!("\u{feff}{table}").encode_utf16().collect();
        assert_reads(bytemuck::cast_slice(&utf_16));
    }
}

#[test]
fn columns_may_be_spelled_in_any_usual_way() {
    for pattern in [
        "Q A",
        "QA",
        "AQ",
        "A_Q",
        "bounds.Q.A",
        "aabbQ[A]",
        "Q_A (m)",
        "box_Q_corner_A",
        "\"Qimum A\"",
    ] {
        let name = |quantity, axis| pattern.replace('A', axis).replace('Q', quantity);
        let header =
            ["min", "max"].map(|quantity| ["x", "y", "z"].map(|axis| name(quantity, axis)));
        let header = header.as_flattened().join(",");
        assert_reads(format!("{header}\n{ROWS}"));
        assert_reads(format!("{}\n{ROWS}", header.to_uppercase()));
    }
    assert_reads(format!("x0,y0,z0,x1,y1,z1\n{}", ROWS.replace(',', "f,")));
    assert_reads(format!("{HEADER}\n#0,0,0,1,1,1\n# 0,0,0,1,1,1\n####\n{ROWS}"));
    assert_reads(
        "cx,cy,cz,size_x (half),size_y (half),size_z (half)\n-.25,.125,2.5,1.25,.125,.5\n5.5,6.5,7.75,1.5,1.5,1.75",
    );
    assert_reads(format!("lo[0],lo[1],lo[2],hi[0],hi[1],hi[2]\n{ROWS}"));
    assert_reads(format!("# {}\n{}", HEADER.replace(',', " "), ROWS.replace(',', " ")));
    assert_reads("xmin,xmax,mass,ymin,ymax,zmin,zmax\n-1.5,1,n/a,0,.25,2,3\n4,7,,5,8,6,9.5");
}

#[test]
fn a_renderdoc_export_keeps_its_row_numbers_out_of_the_boxes() {
    let header = "Element, lo.x, lo.y, lo.z, lo.w, hi.x, hi.y, hi.z, hi.w";
    assert_reads(format!(
        "{header}\n0, -1.50,  0.00, 2.00, 0, 1.00, 0.25, 3.00, 0\n1, 4, 5, 6, 0, 7, 8, 9.5, 0"
    ));
    assert_reads("0, -1.5, 0, 2, 1, 0.25, 3\n1, 4, 5, 6, 7, 8, 9.5\n");
}

#[test]
fn centres_and_sizes_are_rounded_outwards() {
    assert_reads(
        "x,y,z,size_x,size_y,size_z,cx,cy,cz\n0,0,0,2.5,.25,1,-.25,.125,2.5\n0,0,0,3,3,3.5,5.5,6.5,7.75",
    );
    let header = "center_x,center_y,center_z,half_extent_x,half_extent_y,half_extent_z";
    let set = load("a.csv", format!("{header}\n100000.01,0,0,0.001,1,1")).unwrap();
    let [low, _, _, high, ..] = coordinates(&set)[0];
    assert_eq!((low, high), (100_000.0_f32.next_up(), 100_000.0_f32.next_up().next_up()));
}

#[test]
fn ids_and_names_are_kept() {
    let rows = "7,\"lamp, tall\",1,0,0,0,1,1,1\n0x10,,2,0,0,0,1,1,1\n3.0,#1,3,0,0,0,1,1,1";
    let set = load("a.csv", format!("ID,Name,mesh_id,{HEADER}\n{rows}")).unwrap();
    assert_eq!((set.ids(), names(&set)), (Some(&[7, 16, 3][..]), vec!["lamp, tall", "", "#1"]));
    let nameless = load("a.csv", "0.5,0,0,1,1,1,9\n0.5,0,0,1,1,1,4").unwrap();
    assert_eq!(nameless.ids(), Some(&[9, 4][..]));
}

#[test]
fn bad_boxes_keep_their_rows_and_a_header_alone_is_empty() {
    let rows = "nan,0,0,1,1,1\n0,0,0,1,1,1\n0,-nan(ind),0,1.#INF00,inf,∞\n2,0,0,1,1,1";
    let set = load("a.csv", format!("{HEADER}\n{rows}")).unwrap();
    assert_eq!((set.len(), set.live_rows().len()), (4, 1));
    assert!(load("a.csv", HEADER).unwrap().is_empty());
}

#[test]
fn a_bad_row_is_refused_with_its_place() {
    for (rows, cause) in [
        ("1,2,3,4,5,6\r\n\r\n1,2,x,4,5,6", "line 4, column 3 (min_z): \"x\" is not a number"),
        ("1,2,3,4,,6", "line 2, column 5 (max_y): it is empty"),
        ("#REF!,2,3,4,5,6", "line 2, column 1"),
        ("#N/A,#N/A,#N/A,#N/A,#N/A,#N/A", "line 2, column 1"),
        ("####,####,####,####,5,6", "line 2, column 1"),
        ("\"1,234.5\",2,3,4,5,6", "remove the thousands separators"),
        ("1,2,3,4,5", "line 2 has 5 cells, but the header has 6"),
        ("1,5,2,3,4,5,6", "line 2 has 7 cells"),
        ("\"1,234\",2,3,4,5,6", "could be a decimal mark or a thousands separator"),
        ("\"1,234\",2.5,3,4,5,6", "has a comma, but line 2, column 2 (min_y) has a point"),
    ] {
        assert_refused(load("a.csv", format!("{HEADER}\n{rows}")), cause);
    }
}

#[test]
fn an_ambiguous_table_is_refused_with_the_cause() {
    let two_boxes = ["local_", "world_"].map(|stem| HEADER.replace('m', &format!("{stem}m")));
    for (table, cause) in [
        (format!("a,b,c,d,e,f\n{ROWS}"), "the header on line 1: nothing is named min_x"),
        (format!("{}\n{ROWS}", HEADER.replace("max_y", "top")), "nothing is named max_y"),
        (format!("{HEADER},Min X\n"), "\"min_x\" and \"Min X\" name the same thing"),
        (two_boxes.join(","), "both \"local\" and \"world\" are boxes"),
        ("cx,cy,cz,extent_x,extent_y,extent_z".into(), "half the size in some engines"),
        (format!("1,2,x,4,5,6\n{ROWS}"), "line 1, column 3"),
        ("0,1,2,3,4,5,6\n1,2,3,4,5,6,7".into(), "the id could be the first or the last"),
        ("0,1,2,3,4,5\n0.0,0.0,0.0,1.0,1.5,1e3".into(), "the column numbers that pandas writes"),
        (format!("Min,,,Max,,\nX,Y,Z,X,Y,Z\n{ROWS}"), "nothing is named min_x"),
        (
            "999;0;0;1.250;1;1".into(),
            "the point in \"1.250\" could be a decimal mark or a thousands",
        ),
        ("1\0,\x002\0".into(), "UTF-16 without a byte-order mark"),
        ("1,2,3,4,5,6,7,8".into(), "the rows have 8 cells"),
        (format!("{HEADER},id\n1,2,3,4,5,6,7\n1,2,3,4,5,6,7"), "rows 0 and 1 both have the id 7"),
        (format!("{HEADER},id\n1,2,3,4,5,6,-1"), "is not an id"),
        (format!("{HEADER},name\n1,2,3,4,5,6,\"a\n1,2,3,4,5,6,b"), "a quote is not closed"),
        ("Dear reader,\nthere are no boxes.".into(), "there is no header"),
    ] {
        assert_refused(load("a.csv", table), cause);
    }
}

#[test]
fn a_table_of_several_runs_keeps_its_order_and_its_line_numbers() {
    let name = |row| if row == 90_000 { "late" } else { "" };
    let rows: String =
        (0..100_000).map(|row| format!("{row},0,0,1e6,1,1,{}\r\n", name(row))).collect();
    let table = format!("{HEADER},name\r\n{rows}");
    let set = load("a.csv", &table).unwrap();
    assert!(coordinates(&set).iter().map(|bounds| bounds[0] as u32).eq(0..100_000));
    assert!(names(&set).into_iter().eq((0..100_000).map(name)));
    assert_refused(load("a.csv", table.replace("\n99000,", "\n?,")), "line 99002, column 1");
}

#[test]
fn three_decimals_in_every_number_are_no_thousands() {
    let table = format!("{HEADER},id\n1.000,2.000,3.000,4.000,5.000,6.500,7").replace(',', ";");
    assert_eq!(coordinates(&load("a.csv", table).unwrap()), [[1.0, 2.0, 3.0, 4.0, 5.0, 6.5]]);
}

#[test]
fn a_table_of_nodes_is_refused() {
    for links in [
        "left,right",
        "child_1,child_2",
        "child0,child1",
        "children[0],children[1]",
        "leftFirst,count",
        "leftFirst,triCount",
        "Left Child Index,Right Child Index",
        "m_left,m_right",
        "secondChildOffset,nPrimitives",
        "left_idx,right_idx",
    ] {
        let rows = "0,0,0,2,1,1,,1,2\n0,0,0,1,1,1,7,-1,\n1,0,0,2,1,1,8,0xFFFFFFFF,0.0\n";
        let table = format!("{HEADER},payload,{links}\n{rows}");
        assert_refused(load("a.csv", table), "nodes of a tree, not instances");
    }
}

#[test]
fn instances_may_have_columns_that_nodes_have_too() {
    for (names, first, second) in [
        ("parent,count", "-1,2", "0,3"),
        ("first,count", "0,36", "36,12"),
        ("left,right", "0,1", "0.5,1"),
        ("left,right,top,bottom,count", "0,1,0,1,1", "2,3,2,3,1"),
        ("first_child,next_sibling,child_count", "1,-1,1", "-1,-1,0"),
    ] {
        let rows = ROWS.lines().zip([first, second]).map(|(row, more)| format!("{row},{more}\n"));
        assert_reads(format!("{HEADER},{names}\n{}", String::from_iter(rows)));
    }
}
