//! The nodes of a scene and their places in the world.

use anyhow::{Context, Result, bail};
use glam::{DAffine3, DQuat, DVec3, DVec4};

use super::schema::{Document, GltfNode, Integer, element};
use crate::formats::quoted;

/// A node with a mesh, and its world transform.
pub struct MeshInstance {
    pub node: usize,
    pub mesh: Integer,
    pub transform: DAffine3,
}

/// Every node of the scene that has a mesh, depth first. `choice` is a scene's index or name.
pub fn place_meshes(document: &Document, choice: Option<&str>) -> Result<Vec<MeshInstance>> {
    let parentless = parentless_nodes(&document.nodes)?;
    let roots = match choice {
        // A file without scenes is a library of nodes, and all of it is shown.
        None if document.scenes.is_empty() => &parentless,
        None => &element(&document.scenes, document.scene.unwrap_or_default(), "scene")?.nodes,
        Some(choice) => chosen_roots(document, choice)?,
    };

    let mut placed = Vec::new();
    let mut reached = vec![false; document.nodes.len()];
    let mut pending = vec![(&roots[..], DAffine3::IDENTITY)];
    while let Some((siblings, parent)) = pending.pop() {
        let [index, ref later @ ..] = *siblings else { continue };
        let node = element(&document.nodes, index, "node")?;
        if std::mem::replace(&mut reached[index.get()], true) {
            bail!("node {index} is in the scene twice");
        }
        let transform = parent * local_transform(node);
        placed.extend(node.mesh.map(|mesh| MeshInstance { node: index.get(), mesh, transform }));
        pending.extend([(later, parent), (&node.children, transform)]);
    }
    Ok(placed)
}

/// Translation after rotation after scale. Quantised rotations are not quite of unit length.
pub fn compose(
    translation: Option<DVec3>,
    rotation: Option<DVec4>,
    scale: Option<DVec3>,
) -> DAffine3 {
    let rotation = rotation.map(|stored| stored.try_normalize().unwrap_or(stored));
    DAffine3::from_scale_rotation_translation(
        scale.unwrap_or(DVec3::ONE),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.unwrap_or(DVec3::ZERO),
    )
}

fn local_transform(node: &GltfNode) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(**matrix),
        None => compose(node.translation, node.rotation.as_deref().copied(), node.scale),
    }
}

fn chosen_roots<'a>(document: &'a Document, choice: &str) -> Result<&'a Vec<Integer>> {
    let scenes = &document.scenes;
    let by_index = choice.parse().ok().and_then(|index: usize| scenes.get(index));
    let scene = by_index.or_else(|| scenes.iter().find(|s| s.name.as_deref() == Some(choice)));
    scene.map(|scene| &scene.nodes).with_context(|| {
        let known = scenes.iter().take(20).enumerate().map(|(index, scene)| match &scene.name {
            Some(name) => format!("{index} {}", quoted(name)),
            None => index.to_string(),
        });
        let known = known.collect::<Vec<_>>().join(", ");
        format!("there is no scene {}; the file has {}: {known}", quoted(choice), scenes.len())
    })
}

/// The roots of the file's trees, provided that its nodes do form trees.
fn parentless_nodes(nodes: &[GltfNode]) -> Result<Vec<Integer>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            element(nodes, child, "node").with_context(|| format!("node {parent}'s child"))?;
            if let Some(other) = parents[child.get()].replace(parent) {
                bail!(
                    "node {child} is a child of both {other} and {parent}: the nodes form a cycle \
                     or share a child, where glTF needs trees"
                );
            }
        }
    }
    let all = (0..nodes.len() as u64).map(Integer);
    let roots: Vec<_> = all.filter(|node| parents[node.get()].is_none()).collect();
    let mut pending = roots.clone();
    while let Some(node) = pending.pop() {
        parents[node.get()] = None;
        pending.extend(&nodes[node.get()].children);
    }
    // What no root reaches hangs from a cycle, and climbing for long enough ends up on it.
    if let Some(unreached) = parents.iter().position(Option::is_some) {
        let on_cycle = nodes.iter().fold(unreached, |node, _| parents[node].unwrap_or(node));
        bail!("the nodes form a cycle: node {on_cycle} is its own ancestor");
    }
    Ok(roots)
}
