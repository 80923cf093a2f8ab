//! glTF and GLB: one instance for each node with a mesh, or for each of its instanced copies.
//!
//! A mesh's box comes from its accessors' stated bounds, so geometry is never decoded and buffers
//! are only read for `EXT_mesh_gpu_instancing`. All arithmetic is in `f64`.
//!
//! The `gltf` crate is not used. It narrows transforms to `f32`, after which a world box can no
//! longer be rounded outwards; it knows neither instancing nor meshopt; and its GLB reader takes in
//! the whole binary chunk, which is most of a file and seldom needed.

mod accessor;
mod corners;
mod glb;
mod hierarchy;
mod schema;
mod uri;
mod views;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::DVec3;

use super::{check_instance_count, file, quoted};
use crate::scene::InstanceSet;
use crate::tlas::Aabb;
use corners::{union, world_box};
use hierarchy::{MeshInstance, compose, place_meshes};
use schema::{AnyVersion, Document, GltfNode, Instancing, Integer, Resources, element};
use views::{BufferViews, DocumentFile};

/// Reads the scene with this index or name, or the default one.
pub fn read(path: &Path, scene: Option<&str>) -> Result<InstanceSet> {
    let (json, binary_chunk) = glb::split(path)?;
    let document = parse(&file::decode(&json))?;
    drop(json);
    read_scene(&document, &DocumentFile { path: path.into(), binary_chunk }, scene)
}

/// Reads the default scene of a document that refers to no other file.
pub fn read_embedded(json: &str) -> Result<InstanceSet> {
    read_scene(&parse(json)?, &DocumentFile::default(), None)
}

/// Every local file that the document names as a buffer or an image, whether it exists or not.
pub fn referenced_files(path: &Path) -> Result<Vec<PathBuf>> {
    let (json, _) = glb::split(path)?;
    let Resources { buffers, images } =
        serde_json::from_str(&file::decode(&json)).context("this is not valid glTF")?;
    let resources = [&buffers, &images].into_iter().filter_map(|list| list.as_array()).flatten();
    let uris = resources.filter_map(|resource| resource["uri"].as_str());
    Ok(uris.filter_map(|uri| uri::local_file(path, uri)).collect())
}

fn parse(json: &str) -> Result<Document> {
    let AnyVersion { asset } = serde_json::from_str(json).context("this is not valid glTF")?;
    ensure!(asset.version.starts_with('2'), "this is glTF {}, not 2", quoted(&asset.version));
    Ok(serde_json::from_str(json)?)
}

fn read_scene(
    document: &Document,
    origin: &DocumentFile,
    scene: Option<&str>,
) -> Result<InstanceSet> {
    let placed = place_meshes(document, scene)?;

    let in_node = |one: &MeshInstance| format!("node {}", one.node);
    let mut count = 0_u64;
    for one in &placed {
        let copies = count_copies(document, &document.nodes[one.node]);
        count = count.saturating_add(copies.with_context(|| in_node(one))?);
    }
    check_instance_count(count)?;

    let mut reader = Reader {
        views: BufferViews::new(document, origin),
        mesh_corners: HashMap::new(),
        boxes: Vec::new(),
    };
    let mut names = Vec::new();
    for one in &placed {
        reader.add(one).with_context(|| in_node(one))?;
        let name = document.nodes[one.node]
            .name
            .as_ref()
            .or(document.meshes[one.mesh.get()].name.as_ref());
        names.resize(reader.boxes.len(), name.cloned().unwrap_or_default());
    }
    Ok(InstanceSet::new(reader.boxes).with_names(names))
}

fn count_copies(document: &Document, node: &GltfNode) -> Result<u64> {
    let mut copies = None;
    for index in node.extensions.instancing.iter().flat_map(|one| one.attributes.values()) {
        let count = element(&document.accessors, *index, "accessor")?.count.0;
        let first = *copies.get_or_insert(count);
        ensure!(first == count, "its instancing attributes count both {first} and {count} copies");
    }
    Ok(copies.unwrap_or(1))
}

struct Reader<'a> {
    views: BufferViews<'a>,
    /// `None` for a mesh without positions, which draws nothing.
    mesh_corners: HashMap<Integer, Option<[DVec3; 2]>>,
    boxes: Vec<Aabb>,
}

impl Reader<'_> {
    fn add(&mut self, placed: &MeshInstance) -> Result<()> {
        let Some(corners) = self.corners(placed.mesh)? else { return Ok(()) };
        let document = self.views.document;
        let node = &document.nodes[placed.node];
        let instancing = node.extensions.instancing.as_deref();
        let translations = self.attribute::<3>(instancing, "TRANSLATION")?;
        let rotations = self.attribute::<4>(instancing, "ROTATION")?;
        let scales = self.attribute::<3>(instancing, "SCALE")?;
        self.boxes.extend((0..count_copies(document, node)? as usize).map(|copy| {
            let local = compose(
                translations.get(copy).copied().map(Into::into),
                rotations.get(copy).copied().map(Into::into),
                scales.get(copy).copied().map(Into::into),
            );
            world_box(corners, placed.transform * local)
        }));
        Ok(())
    }

    /// Empty if the node does not have it.
    fn attribute<const N: usize>(
        &mut self,
        instancing: Option<&Instancing>,
        name: &'static str,
    ) -> Result<Vec<[f64; N]>> {
        match instancing.and_then(|instancing| instancing.attributes.get(name)) {
            Some(index) => accessor::read(&mut self.views, *index).context(name),
            None => Ok(Vec::new()),
        }
    }

    fn corners(&mut self, mesh: Integer) -> Result<Option<[DVec3; 2]>> {
        let unknown = match self.mesh_corners.entry(mesh) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(unknown) => unknown,
        };
        let primitives = &element(&self.views.document.meshes, mesh, "mesh")?.primitives;
        let positions = primitives.iter().filter_map(|primitive| primitive.attributes.position);
        let each: Result<Vec<_>> =
            positions.map(|index| accessor::corners(&mut self.views, index)).collect();
        let each = each.with_context(|| format!("mesh {mesh}"))?;
        Ok(*unknown.insert(each.into_iter().reduce(union)))
    }
}
