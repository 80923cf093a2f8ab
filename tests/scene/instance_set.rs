use tlascope::scene::{DuplicateId, Generator, InstanceSet};
use tlascope::tlas::Row;

fn four() -> InstanceSet {
    Generator::Uniform.generate(4, 1)
}

#[test]
fn equal_ids_are_refused_with_both_rows() {
    let refusal = four().with_ids(vec![9, 5, 7, 5]);
    assert_eq!(refusal, Err(DuplicateId { id: 5, rows: [Row(1), Row(3)] }));
}

#[test]
fn payloads_lead_back_to_their_rows() {
    assert_eq!([3, 4].map(|payload| four().row_of(payload)), [Some(Row(3)), None]);
    let set = four().with_ids(vec![9, u32::MAX, 7, 0]).unwrap();
    assert!(set.rows().all(|row| set.row_of(set.payload(row)) == Some(row)));
    assert_eq!((set.row_of(1), set.first(2).row_of(7)), (None, None));
}

#[test]
fn a_subset_keeps_payloads_and_names() {
    let set = four().with_names(["a", "b", "", "d"].map(Into::into).into());
    let subset = set.subset(&[Row(1), Row(2), Row(3)]).subset(&[Row(1), Row(2)]);
    assert_eq!(subset.table(), set.table()[2..]);
    assert_eq!([Row(0), Row(1)].map(|row| subset.name(row)), [None, Some("d")]);
}

#[test]
fn the_first_rows_stop_at_the_last() {
    assert_eq!(four().first(2).table(), four().table()[..2]);
    assert_eq!(four().first(9), four());
}
