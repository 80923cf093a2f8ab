//! Typed values out of buffer views.

use anyhow::{Context, Result, bail, ensure};
use bytemuck::pod_read_unaligned;
use glam::DVec3;

use super::corners::union;
use super::schema::{Accessor, Integer, element};
use super::views::BufferViews;
use crate::formats::quoted;
use crate::scene::MAX_INSTANCES;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: Integer) -> Result<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => bail!("{code} is not a component type"),
        })
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        let bytes = &bytes[..self.bytes()];
        match self {
            Self::I8 => pod_read_unaligned::<i8>(bytes).into(),
            Self::U8 => pod_read_unaligned::<u8>(bytes).into(),
            Self::I16 => pod_read_unaligned::<i16>(bytes).into(),
            Self::U16 => pod_read_unaligned::<u16>(bytes).into(),
            Self::U32 => pod_read_unaligned::<u32>(bytes).into(),
            Self::F32 => pod_read_unaligned::<f32>(bytes).into(),
        }
    }

    /// What a stored value of the accessor stands for.
    fn dequantise(self, accessor: &Accessor, stored: f64) -> f64 {
        let one = match self {
            Self::I8 if accessor.normalized => 127.0,
            Self::U8 if accessor.normalized => 255.0,
            Self::I16 if accessor.normalized => 32767.0,
            Self::U16 if accessor.normalized => 65535.0,
            _ => return stored,
        };
        (stored / one).max(-1.0)
    }
}

/// Every element of an accessor of `N`-vectors.
pub fn read<const N: usize>(views: &mut BufferViews, index: Integer) -> Result<Vec<[f64; N]>> {
    let accessor = element(&views.document.accessors, index, "accessor")?;
    read_elements(views, accessor).with_context(|| format!("accessor {index}"))
}

/// The corners of the box round a `POSITION` accessor.
pub fn corners(views: &mut BufferViews, index: Integer) -> Result<[DVec3; 2]> {
    let accessor = element(&views.document.accessors, index, "accessor")?;
    let component = Component::from_code(accessor.component_type)?;
    let corner = |stated: &[Option<f64>]| match *stated {
        [Some(x), Some(y), Some(z)] => {
            Some(DVec3::new(x, y, z).map(|stored| component.dequantise(accessor, stored)))
        }
        _ => None,
    };
    if let (Some(min), Some(max)) = (corner(&accessor.min), corner(&accessor.max)) {
        // Exporters leave an empty mesh's bounds inverted. Transformed, they would pass for a box.
        if min.cmpgt(max).any() {
            return Ok([DVec3::NAN; 2]);
        }
        // The text of a float's bound stands for the nearest `f32`, which may lie outside it.
        let stored = |corner: DVec3| match component {
            Component::F32 => corner.as_vec3().as_dvec3(),
            _ => corner,
        };
        return Ok([min.min(stored(min)), max.max(stored(max))]);
    }
    // The bounds are required, but some exporters leave them out.
    let has_data = accessor.buffer_view.is_some() || accessor.sparse.is_some();
    ensure!(has_data, "accessor {index} has no min and max, and no plain data to find them from");
    let points = read::<3>(views, index)?.into_iter().map(DVec3::from);
    Ok(points.map(|point| [point; 2]).reduce(union).unwrap_or([DVec3::NAN; 2]))
}

fn read_elements<const N: usize>(
    views: &mut BufferViews,
    accessor: &Accessor,
) -> Result<Vec<[f64; N]>> {
    let Accessor { element_type, count, .. } = accessor;
    ensure!(*element_type == format!("VEC{N}"), "it is {}, not VEC{N}", quoted(element_type));
    ensure!(
        count.0 <= MAX_INSTANCES.into(),
        "{count} elements are past the limit of {MAX_INSTANCES}"
    );
    let component = Component::from_code(accessor.component_type)?;

    let mut elements = match accessor.buffer_view {
        Some(view) => read_run(views, view, accessor.byte_offset, component, *count)?,
        None => vec![[0.0; N]; count.get()],
    };
    if let Some(sparse) = &accessor.sparse {
        let (at, with) = (&sparse.indices, &sparse.values);
        let index_type = Component::from_code(at.component_type)?;
        let indices = read_run(views, at.buffer_view, at.byte_offset, index_type, sparse.count)?;
        let values = read_run(views, with.buffer_view, with.byte_offset, component, sparse.count)?;
        for ([index], value) in indices.into_iter().zip(values) {
            let element = elements.get_mut(index as usize);
            *element.with_context(|| format!("sparse index {index} is past its {count}"))? = value;
        }
    }
    for value in elements.as_flattened_mut() {
        *value = component.dequantise(accessor, *value);
    }
    Ok(elements)
}

/// `count` elements as they are stored in a view. Nothing is allocated unless the view holds them.
fn read_run<const N: usize>(
    views: &mut BufferViews,
    view: Integer,
    offset: Integer,
    component: Component,
    count: Integer,
) -> Result<Vec<[f64; N]>> {
    let (bytes, stride) = views.get(view)?;
    let size = N * component.bytes();
    let stride = stride.filter(|stride| stride.0 != 0).map_or(size, Integer::get);
    ensure!(stride >= size, "its {size}-byte elements overlap at a stride of {stride}");
    let bytes = bytes.get(offset.get()..).unwrap_or_default();
    let room = (bytes.len() + stride - size) / stride;
    ensure!(count.get() <= room, "it counts {count} elements, but buffer view {view} holds {room}");
    let read =
        |element: &[u8]| std::array::from_fn(|i| component.read(&element[i * component.bytes()..]));
    Ok(bytes.chunks(stride).take(count.get()).map(read).collect())
}
