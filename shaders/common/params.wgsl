// What the plan tells each dispatch. Mirrors `Params` in src/gpu/params.rs.
struct Params {
    // Instances, keys or values, whichever the kernel works on.
    count: u32,
    // The lowest key bit of this round's digit.
    shift: u32,
    // Workgroups with work. A split dispatch may start a few more.
    workgroups: u32,
    grid_width: u32,
}

@group(1) @binding(0) var<uniform> params: Params;

// A dispatch past the limit of one dimension goes on in the next.
fn workgroup_index(id: vec3<u32>) -> u32 {
    return id.y * params.grid_width + id.x;
}

fn divide_rounding_up(value: u32, divisor: u32) -> u32 {
    return (value + divisor - 1u) / divisor;
}
