// Notes whether this build's output differs from the expected one.

@group(0) @binding(0) var<storage, read> actual: array<u32>;
@group(0) @binding(1) var<storage, read> expected: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    var differs = false;
    for (var i = id.x; i < params.count; i += word_stride()) {
        differs |= actual[i] != expected[i];
    }
    if differs {
        atomicStore(&score.this_build_differs, 1u);
    }
}
