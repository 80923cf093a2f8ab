// One thread a ray, from a buffer of rays to a buffer of results.
// WORKGROUP_SIZE and QUERY come from src/gpu/traversal/tracer.rs.

@group(0) @binding(0) var<storage, read> tlas: array<u32>;
@group(0) @binding(1) var<storage, read> rays: array<TlasRay>;
@group(0) @binding(2) var<storage, read_write> results: array<TlasResult>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&rays) {
        results[id.x] = tlas_trace(rays[id.x], QUERY);
    }
}
