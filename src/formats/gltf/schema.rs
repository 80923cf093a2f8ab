//! The part of glTF 2.0 that places boxes.
//!
//! These types skip everything else unread, so a fault in a material cannot stop a load.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DMat4, DVec3, DVec4};
use serde::Deserialize;

/// A non-negative index or size. The specification lets it be written as 1.0 or 1e3.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct Integer(pub u64);

impl TryFrom<f64> for Integer {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        // Capped far above any limit, so that sums cannot overflow.
        let is_whole = value >= 0.0 && value.fract() == 0.0;
        let whole = is_whole.then_some(Self((value as u64).min(1 << 53)));
        whole.ok_or_else(|| format!("{value} is not a whole number"))
    }
}

impl Integer {
    pub fn get(self) -> usize {
        usize::try_from(self.0).unwrap_or(usize::MAX)
    }
}

impl std::fmt::Display for Integer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The element that an index refers to.
pub fn element<'a, T>(list: &'a [T], index: Integer, kind: &str) -> Result<&'a T> {
    list.get(index.get()).with_context(|| format!("there is no {kind} {index}, of {}", list.len()))
}

/// What every version of glTF has.
#[derive(Deserialize)]
pub struct AnyVersion {
    pub asset: Asset,
}

#[derive(Deserialize)]
pub struct Asset {
    pub version: String,
}

/// The lists that name other files. They are untyped, so that a faulty entry hides no other.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resources {
    pub buffers: serde_json::Value,
    pub images: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub scene: Option<Integer>,
    pub scenes: Vec<GltfScene>,
    pub nodes: Vec<GltfNode>,
    pub meshes: Vec<Mesh>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
}

#[derive(Deserialize)]
pub struct GltfScene {
    pub name: Option<String>,
    #[serde(default)]
    pub nodes: Vec<Integer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GltfNode {
    pub name: Option<Arc<str>>,
    pub children: Vec<Integer>,
    pub mesh: Option<Integer>,
    pub matrix: Option<Box<DMat4>>,
    pub translation: Option<DVec3>,
    pub rotation: Option<Box<DVec4>>,
    pub scale: Option<DVec3>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Box<Instancing>>,
}

#[derive(Deserialize)]
pub struct Instancing {
    /// The accessor of each attribute.
    pub attributes: BTreeMap<String, Integer>,
}

#[derive(Deserialize)]
pub struct Mesh {
    pub name: Option<Arc<str>>,
    #[serde(default)]
    pub primitives: Vec<MeshPrimitive>,
}

#[derive(Deserialize)]
pub struct MeshPrimitive {
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub struct Attributes {
    #[serde(rename = "POSITION")]
    pub position: Option<Integer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Integer>,
    #[serde(default)]
    pub byte_offset: Integer,
    pub component_type: Integer,
    #[serde(default)]
    pub normalized: bool,
    pub count: Integer,
    #[serde(rename = "type")]
    pub element_type: String,
    /// Exporters write `null` for a bound that is not finite.
    #[serde(default)]
    pub min: Vec<Option<f64>>,
    #[serde(default)]
    pub max: Vec<Option<f64>>,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: Integer,
    pub indices: SparseIndices,
    pub values: SparseValues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseIndices {
    pub buffer_view: Integer,
    #[serde(default)]
    pub byte_offset: Integer,
    pub component_type: Integer,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseValues {
    pub buffer_view: Integer,
    #[serde(default)]
    pub byte_offset: Integer,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: Integer,
    #[serde(default)]
    pub byte_offset: Integer,
    pub byte_length: Integer,
    pub byte_stride: Option<Integer>,
    #[serde(default)]
    pub extensions: BufferViewExtensions,
}

#[derive(Default, Deserialize)]
pub struct BufferViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meshopt {
    pub buffer: Integer,
    #[serde(default)]
    pub byte_offset: Integer,
    pub byte_length: Integer,
    pub byte_stride: Integer,
    pub count: Integer,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
pub struct Buffer {
    pub uri: Option<String>,
}
