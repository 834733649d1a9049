//! A convex polygon as a fan of triangles.

/// The triangles of a polygon whose vertices have the indices from `first` to just before `end`.
pub(crate) fn fan(first: u32, end: usize) -> impl Iterator<Item = [u32; 3]> {
    (first + 2..end as u32).map(move |last| [first, last - 1, last])
}
