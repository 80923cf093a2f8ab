// A tree's solids, found by casting rays through it. It is appended to shading.wgsl, and keeps the
// rules of src/viz/draw_list.rs: thin boxes are thickened, tiny subtrees merged, and occluders left out.

// The nodes whose leaves lie in a range, and those whose boxes lie in a world box.
struct NodeSet {
    min: vec3<f32>,
    first_leaf: u32,
    max: vec3<f32>,
    end_leaf: u32,
}

struct CastUniforms {
    // A point in eye units is (world * shrink - anchor) * scale + offset.
    anchor: vec3<f32>,
    scale: f32,
    offset: vec3<f32>,
    root: u32,
    // From one pixel to the next at the target's depth.
    right: vec3<f32>,
    pixel: f32,
    down: vec3<f32>,
    samples: u32,
    // The focus's sweep: a box, and the vector from it to the eye.
    core_min: vec3<f32>,
    has_focus: u32,
    core_max: vec3<f32>,
    // The depth at which rays start.
    start: f32,
    to_eye: vec3<f32>,
    // The most nodes that a ray opens.
    steps: u32,
    // The nodes that must not be occluded, and those that are not dimmed.
    focus: NodeSet,
    highlighted: NodeSet,
    // The least and the greatest depth in the tree at which a solid shows.
    solid_depths: vec2<u32>,
    // A subtree to search before the root, or NO_NODE.
    first: u32,
    // A power of two that keeps a huge world from overflowing.
    shrink: f32,
    shade: u32,
}

@group(0) @binding(1) var<uniform> uniforms: CastUniforms;
// The words of a node are its min, its max and its children.
@group(0) @binding(2) var<storage, read> nodes: array<array<vec4<u32>, 2>>;
// For each node a colour, with its depth and HAS_LEAVES in place of its alpha.
@group(0) @binding(3) var<storage, read> colours: array<u32>;
@group(0) @binding(4) var<storage, read> leaf_ranges: array<vec2<u32>>;
@group(0) @binding(5) var pixels: texture_storage_2d<rg32uint, write>;

const MISS = 1e30;

struct Box {
    min: vec3<f32>,
    max: vec3<f32>,
}

struct Ray {
    origin: vec3<f32>,
    direction: vec3<f32>,
    inverse: vec3<f32>,
}

struct Hit {
    node: u32,
    depth: f32,
}

fn pixel_size_at(depth: f32) -> f32 {
    return uniforms.pixel * select(max(depth, view.near), 1.0, view.near == 0.0);
}

fn nearest_pixel_size(box: Box) -> f32 {
    return pixel_size_at(dot(min(box.min * view.forward, box.max * view.forward), vec3(1.0)));
}

fn farthest_pixel_size(box: Box) -> f32 {
    return pixel_size_at(dot(max(box.min * view.forward, box.max * view.forward), vec3(1.0)));
}

fn point_to_eye(world: vec3<u32>) -> vec3<f32> {
    let point = (bitcast<vec3<f32>>(world) * uniforms.shrink - uniforms.anchor) * uniforms.scale + uniforms.offset;
    return clamp(point, vec3(-MAX_COORDINATE), vec3(MAX_COORDINATE));
}

fn box_of(words: array<vec4<u32>, 2>) -> Box {
    return Box(point_to_eye(words[0].xyz), point_to_eye(vec3(words[0].w, words[1].xy)));
}

fn thickened(box: Box) -> Box {
    let thinnest = MIN_THICKNESS_PIXELS * nearest_pixel_size(box);
    let padding = max(thinnest - (box.max - box.min), vec3(0.0)) * 0.5;
    return Box(box.min - padding, box.max + padding);
}

fn largest(v: vec3<f32>) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn least(v: vec3<f32>) -> f32 {
    return min(v.x, min(v.y, v.z));
}

// The depths at which a ray enters and leaves each pair of planes.
fn slabs(ray: Ray, box: Box) -> Box {
    let a = (box.min - ray.origin) * ray.inverse;
    let b = (box.max - ray.origin) * ray.inverse;
    return Box(min(a, b), max(a, b));
}

// Whether the segment from the origin to `to_eye` passes through the box from `low` to `high`.
fn core_passes(low: vec3<f32>, high: vec3<f32>) -> bool {
    let a = low / uniforms.to_eye;
    let b = high / uniforms.to_eye;
    return all(low <= high) && max(largest(min(a, b)), 0.0) < min(least(max(a, b)), 1.0);
}

fn contains(members: NodeSet, node: u32) -> bool {
    let words = nodes[node];
    let box = Box(bitcast<vec3<f32>>(words[0].xyz), bitcast<vec3<f32>>(vec3(words[0].w, words[1].xy)));
    return (members.first_leaf <= leaf_ranges[node].x && leaf_ranges[node].y <= members.end_leaf)
        || (all(members.min <= box.min) && all(box.max <= members.max));
}

fn occludes_focus(node: u32, low: vec3<f32>, high: vec3<f32>) -> bool {
    return uniforms.has_focus == 1u && core_passes(low, high) && !contains(uniforms.focus, node);
}

fn level_of(node: u32) -> u32 {
    return (colours[node] >> 24u) & ~HAS_LEAVES;
}

// Tests a leaf, or a subtree as one box, and updates `hit` if it shows and is nearer.
fn test_solid(ray: Ray, node: u32, box: Box, hit: ptr<function, Hit>) {
    let through = slabs(ray, thickened(box));
    let depth = largest(through.min);
    if !(depth >= uniforms.start && depth <= min(least(through.max), (*hit).depth)) {
        return;
    }
    let level = level_of(node) + u32(nodes[node][1].z != NO_NODE);
    let has_leaves = ((colours[node] >> 24u) & HAS_LEAVES) != 0u;
    if has_leaves && level >= uniforms.solid_depths.x && level <= uniforms.solid_depths.y
        && !occludes_focus(node, box.min - uniforms.core_max, box.max - uniforms.core_min) {
        *hit = Hit(node, depth);
    }
}

// Tests a solid at once. Returns the entry depth of a subtree that must be opened, or else MISS.
fn visit(ray: Ray, node: u32, hit: ptr<function, Hit>) -> f32 {
    if node == NO_NODE {
        return MISS;
    }
    let words = nodes[node];
    let box = box_of(words);
    // All that is thickened inside the box stays within this margin.
    let margin = 0.5 * MIN_THICKNESS_PIXELS * farthest_pixel_size(box);
    let around = slabs(ray, Box(box.min - margin, box.max + margin));
    if max(largest(around.min), uniforms.start) > min(least(around.max), (*hit).depth) {
        return MISS;
    }
    let is_tiny = distance(box.min, box.max) < MERGE_PIXELS * nearest_pixel_size(box);
    if words[1].z != NO_NODE && !is_tiny {
        if level_of(node) >= uniforms.solid_depths.y || occludes_focus(node, box.max - uniforms.core_max, box.min - uniforms.core_min) {
            return MISS;
        }
        // Without most of the margin, or boxes that start at the depth of the hit would all be opened.
        return largest(around.min + 1.01 * margin * min(abs(ray.inverse), vec3(3.0)));
    }
    test_solid(ray, node, box, hit);
    return MISS;
}

fn nearest_hit(ray: Ray) -> Hit {
    var hit = Hit(NO_NODE, MISS);
    var waiting: array<Hit, MAX_DEPTH + 1>;
    var count = 0u;
    var next = Hit(uniforms.root, visit(ray, uniforms.root, &hit));
    if uniforms.first != NO_NODE {
        waiting[0] = next;
        count = 1u;
        next = Hit(uniforms.first, visit(ray, uniforms.first, &hit));
    }
    for (var step = 0u; step < uniforms.steps; step++) {
        if next.depth < hit.depth {
            let children = nodes[next.node][1].zw;
            let depths = vec2(visit(ray, children.x, &hit), visit(ray, children.y, &hit));
            let order = select(children, children.yx, depths.y < depths.x);
            next = Hit(order.x, min(depths.x, depths.y));
            if max(depths.x, depths.y) < hit.depth {
                waiting[count] = Hit(order.y, max(depths.x, depths.y));
                count++;
            }
        }
        if !(next.depth < hit.depth) {
            if count == 0u {
                return hit;
            }
            count--;
            next = waiting[count];
        }
    }
    // Out of steps. An unopened subtree drawn as one box misleads less than a hole.
    if hit.node == NO_NODE && next.depth < MISS {
        test_solid(ray, next.node, box_of(nodes[next.node]), &hit);
    }
    for (; hit.node == NO_NODE && count > 0u; count--) {
        let node = waiting[count - 1u].node;
        test_solid(ray, node, box_of(nodes[node]), &hit);
    }
    return hit;
}

fn shaded(ray: Ray, hit: Hit) -> vec3<f32> {
    let box = thickened(box_of(nodes[hit.node]));
    let entries = slabs(ray, box).min;
    let axis = select(select(2, 1, entries.y >= entries.z), 0, entries.x >= max(entries.y, entries.z));
    let normal = vec3<f32>(vec3(0, 1, 2) == vec3(axis));
    let position = ray.origin + ray.direction * hit.depth;
    let extent = box.max - box.min;
    let local = 2.0 * (position - box.min) / extent - 1.0;

    // How far the point moves over the face from this pixel to the next, as `fwidth` has it.
    let slide = ray.direction * dot(ray.inverse, normal);
    let across = abs(uniforms.right - slide * dot(uniforms.right, normal));
    let down = abs(uniforms.down - slide * dot(uniforms.down, normal));
    let pixel = 2.0 * (across + down) * pixel_size_at(hit.depth) / (uniforms.pixel * extent);

    let dimming = select(DIMMING, 0.0, contains(uniforms.highlighted, hit.node));
    let base = mix(unpack4x8unorm(colours[hit.node]), unpack4x8unorm(uniforms.shade), dimming);
    let colour = face_colour(base.rgb, normal, extent, position);
    return colour * relief(local, pixel, normal, 0.5 + 0.5 * dot(local, view.up));
}

fn ray_through(pixel: vec2<f32>) -> Ray {
    let from_centre = pixel - 0.5 * view.size;
    let aside = uniforms.right * from_centre.x + uniforms.down * from_centre.y;
    let origin = select(vec3(0.0), aside, view.near == 0.0);
    let direction = view.forward + aside - origin;
    return Ray(origin, direction, 1.0 / select(direction, vec3(1e-20), abs(direction) < vec3(1e-20)));
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if any(vec2<f32>(id.xy) >= view.size) {
        return;
    }
    var colour = vec3(0.0);
    var depth = 0.0;
    for (var sample = 0u; sample < uniforms.samples; sample++) {
        // A Hammersley set: no two samples share a row or a column.
        let place = vec2(f32(sample) / f32(uniforms.samples), f32(reverseBits(sample)) * 0x1p-32f);
        let ray = ray_through(vec2<f32>(id.xy) + place + 0.5 / f32(uniforms.samples));
        let hit = nearest_hit(ray);
        if hit.node == NO_NODE {
            colour += view.background.rgb;
        } else {
            colour += shaded(ray, hit);
            let clip = view.clip_from_eye * vec4(ray.origin + ray.direction * hit.depth, 1.0);
            depth = max(depth, clip.z / clip.w);
        }
    }
    let mean = pack4x8unorm(vec4(colour / f32(uniforms.samples), 1.0));
    textureStore(pixels, id.xy, vec4(mean, bitcast<u32>(depth), 0u, 0u));
}
