// Copies the first wrong output aside, before the next build overwrites it.

@group(0) @binding(0) var<storage, read> actual: array<u32>;
@group(0) @binding(1) var<storage, read_write> kept: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if score.failures == 0u && atomicLoad(&score.this_build_differs) != 0u {
        for (var i = id.x; i < params.count; i += word_stride()) {
            kept[i] = actual[i];
        }
    }
}
