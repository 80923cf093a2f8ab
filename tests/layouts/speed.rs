//! The times in `docs/layouts.md`.

use std::time::Instant;

use tlascope::formats::PRESETS;

use crate::support::{boxes, nodes, preset};
use crate::writer::write;

#[test]
#[ignore = "a measurement, which needs a quiet machine"]
fn every_preset_reads_100k_instances_in_a_second_and_a_half() {
    let mut slow = Vec::new();
    for count in [100_000, 1_000_000] {
        let boxes = boxes(count);
        for name in PRESETS.iter().map(|preset| preset.name) {
            let (layout, arrays) = (preset(name), write(name, &boxes));
            let start = Instant::now();
            let bvh = layout.decode(&arrays).unwrap();
            let seconds = start.elapsed().as_secs_f64();
            println!("{name}: {count} instances, {} nodes, {seconds:.2} s", bvh.node_count());
            assert_eq!(
                nodes(&bvh).map(|node| bvh.payloads(node).len()).sum::<usize>(),
                boxes.len()
            );
            slow.extend((seconds > 15e-6 * f64::from(count)).then_some((name, count)));
        }
    }
    assert_eq!(slow, []);
}
