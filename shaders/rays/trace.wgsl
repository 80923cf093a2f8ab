// One thread a sample: traces its pixel's ray, writes the record and adds up the cost.

struct Totals {
    rays: atomic<u32>,
    entered: atomic<u32>,
    unfinished: atomic<u32>,
    visited_low: atomic<u32>,
    visited_high: atomic<u32>,
    worst_visited: atomic<u32>,
    worst_stack: atomic<u32>,
}

@group(0) @binding(1) var<storage, read> tlas: array<u32>;
@group(0) @binding(2) var<storage, read_write> records: array<u32>;
@group(0) @binding(3) var<storage, read_write> totals: Totals;

var<workgroup> tile: Totals;

// A tone for each payload. Boxes as large as the scene are grey, as ground should be.
fn albedo(payload: u32, extent: vec3f) -> vec3f {
    var tones = array(
        vec3(0.86, 0.80, 0.68), vec3(0.78, 0.80, 0.82), vec3(0.42, 0.56, 0.72), vec3(0.80, 0.62, 0.40),
        vec3(0.62, 0.68, 0.74), vec3(0.76, 0.38, 0.26), vec3(0.70, 0.66, 0.58), vec3(0.36, 0.58, 0.54),
    );
    let largest = max(extent.x, max(extent.y, extent.z));
    return select(tones[(payload * 0x9E3779B9u) >> 29], vec3(0.3), largest > 0.8 * view.scene_size);
}

fn shaded(ray: TlasRay, hit: TlasResult) -> u32 {
    let bounds = tlas_bounds(hit.leaf);
    let slabs = tlas_slabs(ray);
    let planes = select(bounds[0], bounds[1], ray.direction < vec3(0.0));
    let enter = (0.5 * planes - slabs.half_origin) * slabs.twice_inverse;
    let enters = select(enter, vec3(-TLAS_NEVER), slabs.parallel);
    let axis = select(select(2, 1, enters.y >= enters.z), 0, enters.x >= max(enters.y, enters.z));
    let across = vec3(0, 1, 2) == vec3(axis);
    let normal = select(vec3(0.0), -sign(ray.direction), across);
    let inside = clamp(ray.origin + hit.t * ray.direction, bounds[0], bounds[1]);
    let pixel = length(view.direction[0]) * hit.t + length(view.origin[0]);

    var sunlight = max(dot(normal, view.sun), 0.0);
    var flags = 0u;
    if sunlight > 0.0 {
        // The lift is some bits of the plane's coordinate, and far less than a pixel.
        let lift = normal * (4e-7 * abs(planes) + 0.01 * pixel);
        let start = select(inside, planes + lift, across);
        let shadow = tlas_trace(TlasRay(start, TLAS_NEVER, view.sun), TLAS_ANY);
        sunlight *= f32(shadow.status == TLAS_MISS);
        flags = select(0u, UNFINISHED, shadow.status > TLAS_HIT);
    }

    // A darker rim keeps neighbours apart, on faces that have room for one.
    let extent = bounds[1] - bounds[0];
    let near_edge = min(inside - bounds[0], bounds[1] - inside) < vec3(pixel);
    let rim = any(near_edge & !across & (extent > vec3(6.0 * pixel)));
    let sky = vec3(0.14, 0.17, 0.25) * (1.0 + 0.45 * dot(normal, view.up) + 0.2 * normal.x);
    let light = (sky + vec3(1.25, 1.15, 0.98) * sunlight) * select(1.0, 0.7, rim);
    let colour = pow(albedo(hit.payload, extent) * light, vec3(1.0 / 2.2));
    return flags | pack4x8unorm(vec4(colour, 0.0));
}

fn trace_pixel(pixel: vec2u) {
    let place = vec3(vec2f(pixel) + 0.5, 1.0);
    let ray = TlasRay(view.origin * place, TLAS_NEVER, view.direction * place);
    let result = tlas_trace(ray, TLAS_NEAREST);
    let entered = result.visited > 1 || result.status != TLAS_MISS;
    let unfinished = result.status > TLAS_HIT;

    var record = select(0u, UNFINISHED, unfinished);
    if view.mode != MODE_PICTURE {
        record |= select(result.visited, result.stack_depth, view.mode == MODE_STACK_DEPTH);
        record |= select(0u, ENTERED, entered);
    } else if result.status == TLAS_HIT {
        record = ENTERED | shaded(ray, result);
    }
    records[pixel.y * view.size.x + pixel.x] = record;

    atomicAdd(&tile.rays, 1u);
    atomicAdd(&tile.entered, u32(entered));
    atomicAdd(&tile.unfinished, u32(unfinished));
    atomicAdd(&tile.visited_low, result.visited);
    atomicMax(&tile.worst_visited, result.visited);
    atomicMax(&tile.worst_stack, result.stack_depth);
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let sample = vec2(id.x, view.first_row + id.y);
    let pixel = sample * view.stride;
    let traced = view.refining == 1 && all(sample % 2 == vec2(0u));
    if pixel.x < view.size.x && sample.y < view.end_row && !traced {
        trace_pixel(pixel);
    }
    workgroupBarrier();
    if thread == 0 {
        atomicAdd(&totals.rays, atomicLoad(&tile.rays));
        atomicAdd(&totals.entered, atomicLoad(&tile.entered));
        atomicAdd(&totals.unfinished, atomicLoad(&tile.unfinished));
        atomicMax(&totals.worst_visited, atomicLoad(&tile.worst_visited));
        atomicMax(&totals.worst_stack, atomicLoad(&tile.worst_stack));
        let visited = atomicLoad(&tile.visited_low);
        if atomicAdd(&totals.visited_low, visited) > ~visited {
            atomicAdd(&totals.visited_high, 1u);
        }
    }
}
