// Instances from the caller's own packed arrays.

@group(0) @binding(10) var<storage, read> source_boxes: array<BoxWords>;
@group(0) @binding(11) var<storage, read> source_payloads: array<u32>;

fn source_row(instance: u32) -> u32 {
    return instance;
}

fn source_leaf(row: u32) -> Leaf {
    return Leaf(unpack_box(source_boxes[row]), source_payloads[row]);
}
