//! Typed arrays out of buffers: interleaved, quantized and sparse, with every bound checked.

use std::slice::Chunks;

use gltf::json::Index;
use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::{Checked, USize64};

use super::{Source, item};

/// The most elements in an accessor that has no data of its own to bound it.
const MAX_ZEROED_ELEMENTS: u64 = 1 << 22;

/// Such an accessor that gives a shape has at most this many elements for each that its sparse part sets.
const MOST_ZEROS: u64 = 64;

impl Source<'_> {
    /// The bytes of a buffer view.
    pub(super) fn view_bytes(&self, index: Index<View>) -> Result<&[u8], String> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        self.buffer_bytes(view.buffer, start, view.byte_length.0)
            .ok_or_else(|| {
                format!(
                    "buffer view {index} reaches past the end of buffer {}, or there is no such buffer",
                    view.buffer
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
        match accessor.buffer_view.is_none() && accessor.count.0 / MOST_ZEROS > given {
            true => Err(format!(
                "accessor {index} claims {} elements but has data for {given}",
                accessor.count.0
            )),
            false => Ok(()),
        }
    }

    /// How many elements an accessor has, if its data can hold them.
    pub(super) fn count(&self, index: Index<Accessor>) -> Result<usize, String> {
        self.read(index, Some(&[]), [()], |_, _, _| ())?;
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
        self.read(index, only, [1.0; N], |bytes, kind, normalized| {
            let (value, full_scale) = component(bytes, kind);
            if normalized {
                (value / full_scale).max(-1.0) as f32
            } else {
                value as f32
            }
        })
    }

    pub(super) fn integers(&self, index: Index<Accessor>) -> Result<Vec<u32>, String> {
        Ok(self
            .read(index, None, [0], |bytes, kind, _| {
                component(bytes, kind).0 as u32
            })?
            .into_flattened())
    }

    fn read<T: Copy + Default, const N: usize>(
        &self,
        index: Index<Accessor>,
        only: Option<&[u32]>,
        blank: [T; N],
        decode: impl Fn(&[u8], ComponentType, bool) -> T,
    ) -> Result<Vec<[T; N]>, String> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let (Checked::Valid(kind), Checked::Valid(shape)) =
            (&accessor.component_type, &accessor.type_)
        else {
            return Err(format!("accessor {index} has an unknown type"));
        };
        // Only a colour may be a component short.
        if shape.multiplicity() < N.min(3) {
            return Err(format!(
                "accessor {index} has {} components where {N} are needed",
                shape.multiplicity()
            ));
        }
        let width = kind.0.size() * shape.multiplicity();
        let element = |bytes: &[u8]| {
            let mut values = blank;
            for (value, bytes) in values
                .iter_mut()
                .zip(bytes[..width].chunks_exact(kind.0.size()))
            {
                *value = decode(bytes, kind.0, accessor.normalized);
            }
            values
        };
        let named = |cause: String| format!("accessor {index}: {cause}");
        let mut values: Vec<[T; N]> = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.unwrap_or_default();
                let all = self
                    .elements(view, offset, accessor.count, width)
                    .map_err(named)?;
                match only {
                    Some(only) => only
                        .iter()
                        .filter_map(|at| all.clone().nth(*at as usize))
                        .map(element)
                        .collect(),
                    None => all.map(element).collect(),
                }
            }
            None if accessor.count.0 <= MAX_ZEROED_ELEMENTS => {
                vec![[T::default(); N]; only.map_or(accessor.count.0 as usize, <[u32]>::len)]
            }
            None => {
                return Err(named(format!(
                    "it claims {} elements but has no data",
                    accessor.count.0
                )));
            }
        };
        if let Some(sparse) = accessor.sparse.as_ref().filter(|_| !values.is_empty()) {
            let (places, changes) = (&sparse.indices, &sparse.values);
            let Checked::Valid(place_kind) = &places.component_type else {
                return Err(named("its sparse indices have an unknown type".into()));
            };
            let places = self.elements(
                places.buffer_view,
                places.byte_offset,
                sparse.count,
                place_kind.0.size(),
            );
            let changes = self.elements(
                changes.buffer_view,
                changes.byte_offset,
                sparse.count,
                width,
            );
            for (place, change) in places.map_err(named)?.zip(changes.map_err(named)?) {
                let place = component(&place[..place_kind.0.size()], place_kind.0).0 as u32;
                if u64::from(place) >= accessor.count.0 {
                    return Err(named("a sparse index is out of range".into()));
                }
                let slot =
                    only.map_or(Some(place as usize), |only| only.binary_search(&place).ok());
                slot.into_iter()
                    .for_each(|slot| values[slot] = element(change));
            }
        }
        Ok(values)
    }

    /// Each begins with the `width` bytes of an element.
    fn elements(
        &self,
        view: Index<View>,
        offset: USize64,
        count: USize64,
        width: usize,
    ) -> Result<Chunks<'_, u8>, String> {
        let bytes = self.view_bytes(view)?;
        let stride = self.root.buffer_views[view.value()]
            .byte_stride
            .map_or(0, |stride| stride.0)
            .max(width);
        let length = match count.0.checked_sub(1) {
            Some(gaps) => gaps
                .saturating_mul(stride as u64)
                .saturating_add(width as u64),
            None => 0,
        };
        let bytes = slice(bytes, offset.0, length).ok_or_else(|| {
            format!(
                "its {} elements don't fit in the {} bytes of buffer view {view}",
                count.0,
                bytes.len()
            )
        })?;
        Ok(bytes.chunks(stride))
    }
}

fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes
        .get(usize::try_from(start).ok()?..)?
        .get(..usize::try_from(length).ok()?)
}

/// Decodes one component, and returns it with the value that means 1 when normalized.
fn component(bytes: &[u8], kind: ComponentType) -> (f64, f64) {
    let mut word = [0; 4];
    word[..bytes.len()].copy_from_slice(bytes);
    let bits = u32::from_le_bytes(word);
    match kind {
        ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
        ComponentType::U8 => (bits.into(), u8::MAX.into()),
        ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
        ComponentType::U16 => (bits.into(), u16::MAX.into()),
        ComponentType::U32 => (bits.into(), u32::MAX.into()),
        ComponentType::F32 => (f32::from_bits(bits).into(), 1.0),
    }
}
