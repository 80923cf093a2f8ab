// Copies the colours and depths that cast.wgsl found into a render pass, for wires to be drawn over.

@group(0) @binding(0) var pixels: texture_2d<u32>;

struct Pixel {
    @location(0) colour: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

// One triangle that covers the picture.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2<f32>(vec2(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> Pixel {
    let pixel = textureLoad(pixels, vec2<u32>(position.xy), 0);
    return Pixel(unpack4x8unorm(pixel.x), bitcast<f32>(pixel.y));
}
