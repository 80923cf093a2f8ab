// The 30-bit Morton code of a box's centre. It is all integer work, since float division differs
// between GPUs and the extent of a finite scene can overflow a float.

const LAST_CELL = 1023u;
// With spans cut to this many bits, the rounding division in `cell` fits 32 bits.
const SPAN_BITS = 21u;

fn exponent(bits: u32) -> u32 {
    return max((bits >> 23u) & 0xFFu, 1u);
}

// Fixed point in which the floats of exponent `scale` take 29 bits.
fn fixed(bits: u32, scale: u32) -> i32 {
    let hidden_bit = select(0x800000u, 0u, (bits & 0x7F800000u) == 0u);
    let mantissa = (bits & 0x7FFFFFu) | hidden_bit;
    let magnitude = i32((mantissa << 5u) >> min(scale - exponent(bits), 31u));
    return select(magnitude, -magnitude, bits >= SIGN);
}

// floor(1023 t + 0.5), where t is how far along the scene the centre of `low` to `high` lies.
fn cell(low: u32, high: u32, scene_min: u32, scene_max: u32) -> u32 {
    let scale = max(exponent(scene_min), exponent(scene_max));
    let origin = fixed(scene_min, scale);
    let full_span = 2u * u32(fixed(scene_max, scale) - origin);
    let full_offset = u32(fixed(low, scale) - origin) + u32(fixed(high, scale) - origin);
    let dropped = max(32u - countLeadingZeros(full_span), SPAN_BITS) - SPAN_BITS;
    let span = full_span >> dropped;
    let offset = full_offset >> dropped;
    // A scene without extent has no offset either, so it gets cell 0.
    return min((2u * LAST_CELL * offset + span) / max(2u * span, 1u), LAST_CELL);
}

// Moves bit k to bit 3k.
fn spread(value: u32) -> u32 {
    var bits = (value * 0x00010001u) & 0xFF0000FFu;
    bits = (bits * 0x00000101u) & 0x0F00F00Fu;
    bits = (bits * 0x00000011u) & 0xC30C30C3u;
    return (bits * 0x00000005u) & 0x49249249u;
}

fn morton_code(bounds: Box, scene: Box) -> u32 {
    let x = cell(bounds.min.x, bounds.max.x, scene.min.x, scene.max.x);
    let y = cell(bounds.min.y, bounds.max.y, scene.min.y, scene.max.y);
    let z = cell(bounds.min.z, bounds.max.z, scene.min.z, scene.max.z);
    return spread(x) | (spread(y) << 1u) | (spread(z) << 2u);
}
