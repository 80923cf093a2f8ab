// Rays through the bytes of a TLAS: nearest hit and any hit against the leaf boxes.
//
// To use it, put this file beside your kernel and bind the tree under this name:
//
//     @group(0) @binding(0) var<storage, read> tlas: array<u32>;
//
// The walk tests both children, goes on with the nearer and lets the farther wait on the stack, so
// it needs one entry for each level below the root. It ends on any bytes.

// No LBVH is deeper than its 30 code bits and 32 index bits.
const TLAS_STACK_SIZE: u32 = 64;
const TLAS_MAX_STEPS: u32 = 16384;

const TLAS_NULL: u32 = 0xFFFFFFFF;
const TLAS_NEVER: f32 = 0x1.fffffep+127;

const TLAS_NEAREST: u32 = 0;
const TLAS_ANY: u32 = 1;

const TLAS_MISS: u32 = 0;
const TLAS_HIT: u32 = 1;
// From here on the walk is unfinished: the ray is neither a hit nor a miss.
const TLAS_OUT_OF_STACK: u32 = 2;
const TLAS_OUT_OF_STEPS: u32 = 3;
const TLAS_BAD_INDEX: u32 = 4;

// The points origin + t * direction, for t from 0 up to t_max.
struct TlasRay {
    origin: vec3f,
    t_max: f32,
    direction: vec3f,
}

struct TlasResult {
    status: u32,
    t: f32,
    leaf: u32,
    payload: u32,
    visited: u32,
    stack_depth: u32,
}

// A node, and where the ray enters its box: TLAS_NEVER if it does not.
struct TlasCandidate {
    node: u32,
    t: f32,
}

// A ray prepared for box tests. Positions are halved, so that no difference of two overflows.
struct TlasSlabs {
    half_origin: vec3f,
    twice_inverse: vec3f,
    parallel: vec3<bool>,
}

fn tlas_word(node: u32, word: u32) -> u32 {
    return tlas[1 + 8 * node + word];
}

fn tlas_corner(node: u32, first: u32) -> vec3f {
    let bits = vec3(tlas_word(node, first), tlas_word(node, first + 1), tlas_word(node, first + 2));
    return bitcast<vec3f>(bits);
}

fn tlas_bounds(node: u32) -> array<vec3f, 2> {
    return array(tlas_corner(node, 0), tlas_corner(node, 3));
}

fn tlas_slabs(ray: TlasRay) -> TlasSlabs {
    let parallel = abs(ray.direction) < vec3(1e-37);
    return TlasSlabs(0.5 * ray.origin, 2.0 / select(ray.direction, vec3(1.0), parallel), parallel);
}

// Boxes are closed. Every step keeps order, so a ray that enters a box enters its ancestors no later.
fn tlas_test(slabs: TlasSlabs, node: u32) -> TlasCandidate {
    let bounds = tlas_bounds(node);
    let low = 0.5 * bounds[0] - slabs.half_origin;
    let high = 0.5 * bounds[1] - slabs.half_origin;
    let backwards = slabs.twice_inverse < vec3(0.0);
    let enter = select(low, high, backwards) * slabs.twice_inverse;
    let leave = select(high, low, backwards) * slabs.twice_inverse;
    // Along a parallel axis, `enter` and `leave` only say whether the origin is between the planes.
    let enters = select(enter, vec3(0.0), slabs.parallel);
    let leaves = select(leave, vec3(TLAS_NEVER), slabs.parallel);
    let beside = any(slabs.parallel & ((low > vec3(0.0)) | (high < vec3(0.0))));
    let near = max(max(enters.x, enters.y), max(enters.z, 0.0));
    let far = min(min(leaves.x, leaves.y), leaves.z);
    // The factor outweighs the rounding in both, so that a ray through a flat box is not lost.
    return TlasCandidate(node, select(TLAS_NEVER, near, !beside && near * 0.999999 <= far));
}

// `query` is TLAS_NEAREST or TLAS_ANY. Of several leaves at one distance, the first found stays.
fn tlas_trace(ray: TlasRay, query: u32) -> TlasResult {
    var result = TlasResult(TLAS_OUT_OF_STEPS, min(ray.t_max, TLAS_NEVER), TLAS_NULL, 0, 0, 0);
    let node_count = (arrayLength(&tlas) - 1) / 8;
    let root = tlas[0];
    if root >= node_count {
        result.status = select(TLAS_BAD_INDEX, TLAS_MISS, root == TLAS_NULL);
        return result;
    }

    let slabs = tlas_slabs(ray);
    var stack: array<TlasCandidate, TLAS_STACK_SIZE>;
    var waiting = 0u;
    var current = tlas_test(slabs, root);
    result.visited = 1;
    for (var round = 0u; round < TLAS_MAX_STEPS; round++) {
        if current.t < result.t {
            let child_1 = tlas_word(current.node, 6);
            let child_2 = tlas_word(current.node, 7);
            if child_1 != TLAS_NULL {
                if max(child_1, child_2) >= node_count {
                    result.status = TLAS_BAD_INDEX;
                    break;
                }
                current = tlas_test(slabs, child_1);
                var farther = tlas_test(slabs, child_2);
                result.visited += 2;
                if farther.t < current.t {
                    let nearer = farther;
                    farther = current;
                    current = nearer;
                }
                if farther.t < result.t {
                    if waiting == TLAS_STACK_SIZE {
                        result.status = TLAS_OUT_OF_STACK;
                        break;
                    }
                    stack[waiting] = farther;
                    waiting++;
                    result.stack_depth = max(result.stack_depth, waiting);
                }
                continue;
            }
            // An engine would trace the instance's own geometry here.
            result.t = current.t;
            result.leaf = current.node;
            result.payload = child_2;
        }
        let found = result.leaf != TLAS_NULL;
        if waiting == 0 || (found && query == TLAS_ANY) {
            result.status = select(TLAS_MISS, TLAS_HIT, found);
            break;
        }
        waiting--;
        current = stack[waiting];
    }
    return result;
}
