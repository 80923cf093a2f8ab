//! The sort on its own, against a stable sort on the CPU.

use tlascope::gpu::{Shaders, plans};

use crate::support::{FULL, PIPELINES, Rig, SMALLEST, around, random_words, salted_keys};

#[test]
fn all_32_key_bits_sort_stably_at_every_edge() {
    for gpu in [&FULL, &SMALLEST] {
        for pipeline in PIPELINES {
            let mut rig = Rig::new(gpu, pipeline, &Shaders::default());
            for count in around(plans::edges(pipeline, gpu.limits())) {
                rig.check_sort(&salted_keys(count as usize, count.into()));
            }
        }
    }
}

#[test]
fn many_keys_with_one_digit_keep_their_order() {
    for pipeline in PIPELINES {
        let mut rig = Rig::new(&SMALLEST, pipeline, &Shaders::default());
        for mask in [0, 1, 0xFF00, 0x8000_0001, 0x0101_0101] {
            let keys = random_words(9000, 1);
            rig.check_sort(&keys.iter().map(|key| key & mask).collect::<Vec<_>>());
            rig.check_sort(&keys.iter().map(|key| key | !mask).collect::<Vec<_>>());
        }
    }
}
