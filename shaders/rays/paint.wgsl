// One thread a sample: turns its record into a texel.

@group(0) @binding(1) var<storage, read> records: array<u32>;
@group(0) @binding(2) var<storage, read> subtracted: array<u32>;
@group(0) @binding(3) var<storage, read> colour_map: array<u32>;
@group(0) @binding(4) var picture: texture_storage_2d<rgba8unorm, write>;

fn colour_of(pixel: u32) -> u32 {
    var flags = records[pixel];
    var value = f32(flags & VALUE);
    if view.mode == MODE_DIFFERENCE {
        flags |= subtracted[pixel];
        value -= f32(subtracted[pixel] & VALUE);
    }
    if (flags & UNFINISHED) != 0 {
        return UNFINISHED_COLOUR;
    }
    if (flags & ENTERED) == 0 {
        return view.background;
    }
    if view.mode == MODE_PICTURE {
        return flags | ~VALUE;
    }
    let place = saturate((value - view.low) / (view.high - view.low));
    return colour_map[u32(place * f32(arrayLength(&colour_map) - 1) + 0.5)];
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = id.xy * view.stride;
    if all(pixel < view.size) {
        textureStore(picture, id.xy, unpack4x8unorm(colour_of(pixel.y * view.size.x + pixel.x)));
    }
}
