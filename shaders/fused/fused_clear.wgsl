// Prepares a sort that no bounds pass comes before.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    if workgroup_index(id) < params.workgroups {
        clear_counts(workgroup_index(id) * WORKGROUP + thread, params.workgroups * WORKGROUP);
    }
}
