// Instances from a scene: the ascending list of live rows, and a table with a leaf node a row.

@group(0) @binding(10) var<storage, read> rows: array<u32>;
@group(0) @binding(11) var<storage, read> table: array<array<vec4<u32>, 2>>;

fn source_row(instance: u32) -> u32 {
    return rows[instance];
}

fn source_leaf(row: u32) -> Leaf {
    let front = table[row][0];
    let back = table[row][1];
    return Leaf(Box(front.xyz, vec3(front.w, back.xy)), back.w);
}
