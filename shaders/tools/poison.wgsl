// Fills a buffer with other garbage before each build.

@group(0) @binding(0) var<storage, read_write> words: array<u32>;

fn hash(seed: u32) -> u32 {
    var bits = seed * 0x9E3779B9u;
    bits = (bits ^ (bits >> 15u)) * 0x85EBCA6Bu;
    return bits ^ (bits >> 13u);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let build = score.builds;
    for (var i = id.x; i < params.count; i += word_stride()) {
        let noise = hash(hash(build + 1u) + i);
        // Small numbers pass for counts and indices; all zeros and all ones pass for flags.
        words[i] = array(noise, noise % 8u, 0xFFFFFFFFu, noise >> 14u, 0u)[build % 5u];
    }
}
