// How a box looks, whether it is rasterised or ray cast. Positions are in eye units (see
// src/viz/view.rs).

struct ViewUniforms {
    clip_from_eye: mat4x4<f32>,
    background: vec4<f32>,
    forward: vec3<f32>,
    // In pixels.
    line_width: f32,
    up: vec3<f32>,
    // The near plane's w.
    near: f32,
    size: vec2<f32>,
}

@group(0) @binding(0) var<uniform> view: ViewUniforms;

// How far a point has faded into the background: the depth cue.
fn haze(position: vec3<f32>) -> f32 {
    return 0.55 * smoothstep(0.85, 1.9, dot(position, view.forward));
}

// `normal` is 1 on the axis that the face lies across.
fn face_colour(colour: vec3<f32>, normal: vec3<f32>, extent: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    let lit = colour * mix(0.86 - 0.2 * normal.x, 1.0, dot(normal, view.up));
    // Flat boxes such as floors fade towards the background, so that what stands on them shows.
    let recedes = 0.7 * (1.0 - saturate(14.0 * dot(extent, view.up) / length(extent)));
    return mix(view.background.rgb, lit, (1.0 - haze(position)) * (1.0 - recedes));
}

// Darkens a face's rim and a wall's foot, so that neighbours of one colour stay apart. `local` runs
// from -1 to 1 across the box and changes by `pixel` from one pixel to the next. `height` is 0 at
// the box's foot and 1 at its top.
fn relief(local: vec3<f32>, pixel: vec3<f32>, normal: vec3<f32>, height: f32) -> f32 {
    let inset = (1.0 - abs(local) + normal) / (pixel + 1e-9);
    let rim = saturate(view.line_width - min(inset.x, min(inset.y, inset.z)));
    let room = saturate(1.0 - 3.0 * max(pixel.x, max(pixel.y, pixel.z)));
    let shade = 0.25 * (1.0 - height) * (1.0 - dot(normal, view.up));
    return (1.0 - 0.4 * rim * room) * (1.0 - shade);
}
