// Boxes rasterised as solids and as wire. It is appended to shading.wgsl.
// The work is in the vertex stage, since some GPUs are slow at fragment arithmetic.

struct Shape {
    // The corner whose three faces look at the eye, and the one opposite.
    @location(0) near: vec3<f32>,
    @location(1) colour: vec4<f32>,
    @location(2) far: vec3<f32>,
}

// Bit k of a corner's number is set where it lies on the far side of axis k.
fn corner_sides(corner: u32) -> vec3<bool> {
    return (vec3(corner) & vec3(1u, 2u, 4u)) != vec3(0u);
}

struct Face {
    @builtin(position) position: vec4<f32>,
    // From -1 to 1 across the box.
    @location(0) local: vec3<f32>,
    @location(1) @interpolate(flat) colour: vec3<f32>,
    // 1 on the axis that the face lies across.
    @location(2) @interpolate(flat) normal: vec3<f32>,
    // 1 at the top of the box and 0 at its foot.
    @location(3) height: f32,
}

// Each triangle starts at the corner that only its face has, which supplies the flat values.
@vertex
fn solid_vertex(@builtin(vertex_index) corner: u32, shape: Shape) -> Face {
    let sides = corner_sides(corner);
    let position = select(shape.near, shape.far, sides);
    let normal = vec3<f32>(!sides);
    let is_high = dot(position, view.up) == dot(max(shape.near, shape.far), view.up);
    return Face(
        view.clip_from_eye * vec4(position, 1.0),
        vec3<f32>(sides) * 2.0 - 1.0,
        face_colour(shape.colour.rgb, normal, abs(shape.far - shape.near), position),
        normal,
        f32(is_high),
    );
}

@fragment
fn solid_fragment(face: Face) -> @location(0) vec4<f32> {
    return vec4(face.colour * relief(face.local, fwidth(face.local), face.normal, face.height), 1.0);
}

struct Line {
    @builtin(position) position: vec4<f32>,
    @location(0) colour: vec4<f32>,
    // Pixels from the middle of the line, times w; and w. Their ratio is linear on screen.
    @location(1) across: vec2<f32>,
}

fn in_front(end: vec4<f32>, other: vec4<f32>) -> vec4<f32> {
    if end.w >= view.near {
        return end;
    }
    let cut = other + (end - other) * ((other.w - view.near) / (other.w - end.w));
    return vec4(cut.xyz, view.near);
}

// A line is a quad. Its vertex index holds the side in bit 0, then three bits for the corner that
// the vertex is at and three for the corner at the other end.
@vertex
fn line_vertex(@builtin(vertex_index) index: u32, shape: Shape) -> Line {
    let corner = (index >> 1u) & 7u;
    let other_corner = index >> 4u;
    let position = select(shape.near, shape.far, corner_sides(corner));
    let here = view.clip_from_eye * vec4(position, 1.0);
    let there = view.clip_from_eye * vec4(select(shape.near, shape.far, corner_sides(other_corner)), 1.0);
    if max(here.w, there.w) < view.near {
        return Line();
    }
    let a = in_front(here, there);
    let b = in_front(there, here);
    let along = (b.xy / b.w - a.xy / a.w) * view.size * select(-1.0, 1.0, corner < other_corner);
    let sideways = vec2(-along.y, along.x) / max(length(along), 1e-9);
    let across = (f32(index & 1u) * 2.0 - 1.0) * (0.5 * view.line_width + 0.5) * a.w;
    // A wire lies on the leaves that bound its box, so it is moved a little towards the eye.
    let depth = min(a.z + select(2e-3 * a.z, 5e-6, view.near == 0.0), a.w);
    return Line(
        vec4(a.xy + sideways * across * 2.0 / view.size, depth, a.w),
        vec4(shape.colour.rgb, shape.colour.a * (1.0 - 1.3 * haze(position))),
        vec2(across, a.w),
    );
}

fn covered(line: Line, opacity: f32) -> vec4<f32> {
    let coverage = saturate(0.5 * view.line_width + 0.5 - abs(line.across.x / line.across.y));
    return vec4(line.colour.rgb, line.colour.a * coverage * opacity);
}

@fragment
fn line_fragment(line: Line) -> @location(0) vec4<f32> {
    return covered(line, 0.85);
}

// What shows of a wire through the solids in front of it.
@fragment
fn hidden_line_fragment(line: Line) -> @location(0) vec4<f32> {
    return covered(line, 0.1);
}
