//! A convex polygon as triangles.

/// The indices of the triangles between the vertex `first` and those after it, up to `end`.
pub(crate) fn fan(first: u32, end: usize) -> impl Iterator<Item = [u32; 3]> {
    (first + 2..end as u32).map(move |last| [first, last - 1, last])
}
