// Prepares a scan of `params.count` tiles that no histogram comes before.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    reset_scan(workgroup_index(id) * WORKGROUP + thread, params.count);
}
