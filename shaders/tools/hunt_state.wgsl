// The score of a run of repeated builds. Mirrors `Score` in src/run/repeater.rs.
struct Score {
    builds: u32,
    failures: u32,
    first_failure: u32,
    this_build_differs: atomic<u32>,
}

@group(0) @binding(9) var<storage, read_write> score: Score;

// The stride of a grid-stride loop over a buffer.
fn word_stride() -> u32 {
    return params.workgroups * WORKGROUP;
}
