// Boxes are never floats here: a GPU may flush denormals, and min(-0, +0) may be either. Unions
// are taken on integer keys that sort as the floats do.

const SIGN = 0x80000000u;

// Float bits, as buffers hold them.
struct Box {
    min: vec3<u32>,
    max: vec3<u32>,
}

// Order-preserving keys.
struct KeyBox {
    min: vec3<u32>,
    max: vec3<u32>,
}

// From +infinity to -infinity: changes no union.
const EMPTY = KeyBox(vec3(0xFF800000u), vec3(0x007FFFFFu));

fn spread_top_bit(value: u32) -> u32 {
    return u32(i32(value) >> 31u);
}

fn to_key(bits: u32) -> u32 {
    return bits ^ (spread_top_bit(bits) | SIGN);
}

fn to_bits(key: u32) -> u32 {
    return key ^ (~spread_top_bit(key) | SIGN);
}

fn to_key_box(b: Box) -> KeyBox {
    return KeyBox(
        vec3(to_key(b.min.x), to_key(b.min.y), to_key(b.min.z)),
        vec3(to_key(b.max.x), to_key(b.max.y), to_key(b.max.z)),
    );
}

fn to_box(b: KeyBox) -> Box {
    return Box(
        vec3(to_bits(b.min.x), to_bits(b.min.y), to_bits(b.min.z)),
        vec3(to_bits(b.max.x), to_bits(b.max.y), to_bits(b.max.z)),
    );
}

fn join(a: KeyBox, b: KeyBox) -> KeyBox {
    return KeyBox(min(a.min, b.min), max(a.max, b.max));
}

// A box in a buffer takes 24 bytes, where two vectors would take 32.
alias BoxWords = array<u32, 6>;

fn unpack_box(words: BoxWords) -> Box {
    return Box(vec3(words[0], words[1], words[2]), vec3(words[3], words[4], words[5]));
}

fn pack_box(b: Box) -> BoxWords {
    return BoxWords(b.min.x, b.min.y, b.min.z, b.max.x, b.max.y, b.max.z);
}

struct Leaf {
    bounds: Box,
    payload: u32,
}
