//! One small scene, and the bytes that each layout stores for it.

use glam::Vec3;
use tlascope::scene::InstanceSet;
use tlascope::tlas::Aabb;

/// Three unit cubes along x, at 4, 0 and 1, with the ids 70, 80 and 90.
pub fn scene() -> InstanceSet {
    let cube = |x| Aabb::new(Vec3::new(x, -0.5, 1.0), Vec3::new(x + 1.0, 0.5, 2.0));
    InstanceSet::new([4.0, 0.0, 1.0].map(cube).to_vec())
        .with_ids(vec![70, 80, 90])
        .expect("the ids differ")
}

/// Bytes as they lie in memory: the root word, then one line for each node.
pub fn hex_dump(bytes: &[u8]) -> Vec<String> {
    let word = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let line = |bytes: &[u8]| bytes.chunks(4).map(word).collect::<Vec<_>>().join(" ");
    let (root, nodes) = bytes.split_at(4);
    std::iter::once(root).chain(nodes.chunks(32)).map(line).collect()
}
