//! A long wall has far more triangles than any one column meets. Bins hold the few that it might.

use std::cell::OnceCell;

use super::Span;

/// A list for each short piece of a wall, made when it is first asked for.
pub(super) struct Bins<T> {
    start: f32,
    width: f32,
    bins: Vec<OnceCell<Vec<T>>>,
}

impl<T> Bins<T> {
    pub fn new(along: Span, width: f32) -> Self {
        let count = (along.length() / width).ceil().max(1.0) as usize;
        Self {
            start: along.low,
            width,
            bins: std::iter::repeat_with(OnceCell::new).take(count).collect(),
        }
    }

    /// The list for a place. `fill` makes it, given all the places that it must serve.
    pub fn at(&self, along: f32, fill: impl FnOnce(Span) -> Vec<T>) -> &[T] {
        let index = ((along - self.start) / self.width) as usize;
        let index = index.min(self.bins.len() - 1);
        self.bins[index].get_or_init(|| fill(self.places_of(index)))
    }

    /// The first and the last bin also serve all that lies beyond them.
    fn places_of(&self, index: usize) -> Span {
        let low = self.start + index as f32 * self.width;
        let mut places = Span::new(low, low + self.width);
        if index == 0 {
            places.low = f32::MIN;
        }
        if index == self.bins.len() - 1 {
            places.high = f32::MAX;
        }
        places
    }
}
