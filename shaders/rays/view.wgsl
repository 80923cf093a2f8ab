// What the ray views' two kernels share. The constants in capitals come from src/viz/rays.

struct RayUniforms {
    // The ray through pixel (x, y) is (x, y, 1) through these.
    origin: mat3x3f,
    direction: mat3x3f,
    up: vec3f,
    scene_size: f32,
    sun: vec3f,
    mode: u32,
    size: vec2u,
    // Samples lie this many pixels apart.
    stride: u32,
    // The rows of samples to trace.
    first_row: u32,
    end_row: u32,
    // 1 where every other sample of every other row is already traced.
    refining: u32,
    // The values at the two ends of the colour map.
    low: f32,
    high: f32,
    background: u32,
}

@group(0) @binding(0) var<uniform> view: RayUniforms;

// A pixel's record is a count or a colour, and these flags.
const VALUE: u32 = 0xFFFFFF;
const ENTERED: u32 = 1u << 30;
const UNFINISHED: u32 = 1u << 31;
