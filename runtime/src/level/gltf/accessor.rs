//! Typed arrays out of buffers: interleaved, quantized and sparse, with every bound checked.

use std::slice::Chunks;

use gltf::json::Index;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::{Checked, USize64};

use super::{Source, item};

/// The most elements in an accessor that has no data of its own to bound it.
const MAX_ZEROED_ELEMENTS: u64 = 1 << 22;

/// Positions or indices with no data of their own may have at most this many elements for each that
/// their sparse part sets. Otherwise a tiny file could claim millions of triangles.
const MAX_ZEROS_PER_VALUE: u64 = 64;

/// How the elements of an accessor are stored.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    /// Whether integers stand for fractions of their largest value.
    is_normalized: bool,
    /// Of one element, in bytes.
    width: usize,
}

impl Source<'_> {
    /// The bytes of a buffer view.
    pub(super) fn view_bytes(&self, index: Index<View>) -> Result<&[u8], String> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let buffer = view.buffer;
        self.buffer_bytes(buffer, start, view.byte_length.0)
            .ok_or_else(|| {
                format!(
                    "buffer view {index} reaches past the end of buffer {buffer}, \
                 or there is no such buffer"
                )
            })
    }

    pub(super) fn buffer_bytes(
        &self,
        buffer: Index<Buffer>,
        start: u64,
        length: u64,
    ) -> Option<&[u8]> {
        slice(self.buffers.get(buffer.value())?, start, length)
    }

    /// Refuses an accessor that is nearly all zeros with no data behind them, which no shape is.
    pub(super) fn check_backed(&self, index: Index<Accessor>) -> Result<(), String> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let given = accessor.sparse.as_ref().map_or(0, |sparse| sparse.count.0);
        let count = accessor.count.0;
        if accessor.buffer_view.is_none() && count / MAX_ZEROS_PER_VALUE > given {
            return Err(format!(
                "accessor {index} claims {count} elements but has data for {given}"
            ));
        }
        Ok(())
    }

    /// How many elements an accessor has, if its data can hold them.
    pub(super) fn count(&self, index: Index<Accessor>) -> Result<usize, String> {
        // Reading none of the elements still checks the bounds.
        self.read(index, Some(&[]), [()], |_, _| ())?;
        Ok(self.root.accessors[index.value()].count.0 as usize)
    }

    /// Reads up to `N` components of each element, or of `only` some that are given in order.
    ///
    /// Missing components are 1, as a colour's alpha should be.
    pub(super) fn floats<const N: usize>(
        &self,
        index: Index<Accessor>,
        only: Option<&[u32]>,
    ) -> Result<Vec<[f32; N]>, String> {
        self.read(index, only, [1.0; N], |bytes, layout| {
            let value = component(bytes, layout.component);
            if layout.is_normalized {
                // The least signed integer would come out just below −1.
                (value / full_scale(layout.component)).max(-1.0) as f32
            } else {
                value as f32
            }
        })
    }

    pub(super) fn integers(&self, index: Index<Accessor>) -> Result<Vec<u32>, String> {
        let decode = |bytes: &[u8], layout: Layout| component(bytes, layout.component) as u32;
        Ok(self.read(index, None, [0], decode)?.into_flattened())
    }

    /// Reads all elements, or `only` some. Each starts as `blank`, and `decode` gives its
    /// components.
    fn read<T: Copy + Default, const N: usize>(
        &self,
        index: Index<Accessor>,
        only: Option<&[u32]>,
        blank: [T; N],
        decode: impl Fn(&[u8], Layout) -> T,
    ) -> Result<Vec<[T; N]>, String> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let layout =
            Layout::of(accessor, N).map_err(|cause| format!("accessor {index} {cause}"))?;
        let element = |bytes: &[u8]| {
            let components = bytes[..layout.width].chunks_exact(layout.component.size());
            let mut values = blank;
            for (value, bytes) in values.iter_mut().zip(components) {
                *value = decode(bytes, layout);
            }
            values
        };
        let in_accessor = |cause: String| format!("accessor {index}: {cause}");

        let count = accessor.count.0;
        let mut values: Vec<[T; N]> = if let Some(view) = accessor.buffer_view {
            let offset = accessor.byte_offset.unwrap_or_default();
            let all = self
                .elements(view, offset, accessor.count, layout.width)
                .map_err(in_accessor)?;
            match only {
                Some(only) => {
                    let chosen = only.iter().filter_map(|at| all.clone().nth(*at as usize));
                    chosen.map(element).collect()
                }
                None => all.map(element).collect(),
            }
        } else if count <= MAX_ZEROED_ELEMENTS {
            vec![[T::default(); N]; only.map_or(count as usize, <[u32]>::len)]
        } else {
            return Err(in_accessor(format!(
                "it claims {count} elements but has no data"
            )));
        };

        if let Some(sparse) = &accessor.sparse
            && !values.is_empty()
        {
            for (at, bytes) in self
                .sparse_elements(sparse, layout.width)
                .map_err(in_accessor)?
            {
                if u64::from(at) >= count {
                    return Err(in_accessor("a sparse index is out of range".into()));
                }
                let slot = match only {
                    Some(only) => only.binary_search(&at).ok(),
                    None => Some(at as usize),
                };
                if let Some(slot) = slot {
                    values[slot] = element(bytes);
                }
            }
        }
        Ok(values)
    }

    /// The index and the bytes of each element that the sparse part of an accessor replaces.
    fn sparse_elements(
        &self,
        sparse: &Sparse,
        width: usize,
    ) -> Result<impl Iterator<Item = (u32, &[u8])>, String> {
        let Sparse {
            count,
            indices,
            values,
            ..
        } = sparse;
        let Checked::Valid(index_type) = &indices.component_type else {
            return Err("its sparse indices have an unknown type".into());
        };
        let index_type = index_type.0;
        let index_width = index_type.size();
        let indices = self.elements(
            indices.buffer_view,
            indices.byte_offset,
            *count,
            index_width,
        )?;
        let values = self.elements(values.buffer_view, values.byte_offset, *count, width)?;
        let indices = indices.map(move |bytes| component(&bytes[..index_width], index_type) as u32);
        Ok(indices.zip(values))
    }

    /// One chunk for each element, which begins with its `width` bytes.
    fn elements(
        &self,
        view: Index<View>,
        offset: USize64,
        count: USize64,
        width: usize,
    ) -> Result<Chunks<'_, u8>, String> {
        let bytes = self.view_bytes(view)?;
        let stated_stride = self.root.buffer_views[view.value()].byte_stride;
        let stride = stated_stride.map_or(0, |stride| stride.0).max(width);
        // The last element needs only its own width, not a whole stride.
        let length = match count.0.checked_sub(1) {
            Some(gaps) => gaps
                .saturating_mul(stride as u64)
                .saturating_add(width as u64),
            None => 0,
        };
        let Some(used) = slice(bytes, offset.0, length) else {
            return Err(format!(
                "its {} elements don't fit in the {} bytes of buffer view {view}",
                count.0,
                bytes.len()
            ));
        };
        Ok(used.chunks(stride))
    }
}

impl Layout {
    /// Refuses an accessor whose elements have fewer components than are `needed`.
    fn of(accessor: &Accessor, needed: usize) -> Result<Self, String> {
        let (Checked::Valid(component), Checked::Valid(shape)) =
            (&accessor.component_type, &accessor.type_)
        else {
            return Err("has an unknown type".into());
        };
        let components = shape.multiplicity();
        // Three will do for four, since a colour may lack its alpha.
        if components < needed.min(3) {
            return Err(format!(
                "has {components} components where {needed} are needed"
            ));
        }
        Ok(Self {
            component: component.0,
            is_normalized: accessor.normalized,
            width: component.0.size() * components,
        })
    }
}

fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    let start = usize::try_from(start).ok()?;
    let length = usize::try_from(length).ok()?;
    bytes.get(start..)?.get(..length)
}

/// Decodes one little-endian component. `f64` holds each type exactly.
fn component(bytes: &[u8], kind: ComponentType) -> f64 {
    let mut word = [0; 4];
    word[..bytes.len()].copy_from_slice(bytes);
    let bits = u32::from_le_bytes(word);
    match kind {
        ComponentType::I8 => (bits as i8).into(),
        ComponentType::I16 => (bits as i16).into(),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => bits.into(),
        ComponentType::F32 => f32::from_bits(bits).into(),
    }
}

/// The value of a normalized component that means 1.
fn full_scale(kind: ComponentType) -> f64 {
    match kind {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 => u32::MAX.into(),
        ComponentType::F32 => 1.0,
    }
}
