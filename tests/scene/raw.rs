use tlascope::case::{RunError, SourceOptions};
use tlascope::scene::InstanceSet;

use crate::files::{assert_refused, coordinates, instances_of, load_with};

/// Reads the floats 0, 1, 2 and so on.
fn counting(floats: u16, [stride, offset, max_offset]: [u32; 3]) -> Result<InstanceSet, RunError> {
    let bytes: Vec<u8> = (0..floats).map(f32::from).flat_map(f32::to_le_bytes).collect();
    load_with("a.bin", bytes, &SourceOptions { stride, offset, max_offset, ..Default::default() })
        .map(instances_of)
}

#[test]
fn boxes_are_found_at_any_stride_and_offset() {
    let expected = [[1.0, 2.0, 3.0, 5.0, 6.0, 7.0], [11.0, 12.0, 13.0, 15.0, 16.0, 17.0]];
    // The offset may be within each record or a header, and the last record may lack its padding.
    for floats in [18, 20, 21] {
        assert_eq!(coordinates(&counting(floats, [40, 4, 16]).unwrap()), expected);
    }
    assert!(counting(0, [24, 0, 12]).unwrap().is_empty());
}

#[test]
fn a_layout_that_does_not_fit_is_refused() {
    assert_refused(counting(13, [24, 0, 12]), "4 bytes are left after 2 boxes");
    assert_refused(counting(12, [0, 0, 12]), "--stride 0 is less than");
    assert_refused(counting(12, [24, 52, 12]), "--offset 52 is past the end");
    assert_refused(counting(12, [24, 0, 4]), "overlap");
}
