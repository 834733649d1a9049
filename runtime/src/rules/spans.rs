//! Sets of intervals on one axis.

use smallvec::SmallVec;

/// An interval on one axis, in metres.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Span {
    /// Where it starts.
    pub low: f32,
    /// Where it ends.
    pub high: f32,
}

impl Span {
    /// The whole axis.
    pub const ALL: Self = Self::new(f32::NEG_INFINITY, f32::INFINITY);
    /// Nothing. Including a value in it gives that value alone.
    pub const EMPTY: Self = Self::new(f32::INFINITY, f32::NEG_INFINITY);

    /// The span between two ends, which is empty if they are the wrong way round.
    pub const fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    /// The span that reaches `half` to each side of `middle`.
    pub fn around(middle: f32, half: f32) -> Self {
        Self::new(middle - half, middle + half)
    }

    /// The smallest span that holds the values.
    pub fn over(values: impl IntoIterator<Item = f32>) -> Self {
        values.into_iter().fold(Self::EMPTY, Self::including)
    }

    /// The smallest span that holds this one and `value`.
    #[must_use]
    pub fn including(self, value: f32) -> Self {
        Self::new(lesser(self.low, value), greater(self.high, value))
    }

    /// The smallest span that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::new(lesser(self.low, other.low), greater(self.high, other.high))
    }

    /// Its length, negative if it is empty.
    pub fn length(self) -> f32 {
        self.high - self.low
    }

    /// Its middle.
    pub fn middle(self) -> f32 {
        (self.low + self.high) / 2.0
    }

    /// Whether it holds no value at all.
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Whether it holds `value`, its ends included.
    pub fn contains(self, value: f32) -> bool {
        self.low <= value && value <= self.high
    }

    /// Whether the two overlap or touch.
    pub fn touches(self, other: Self) -> bool {
        (self.low <= other.high) & (other.low <= self.high)
    }

    /// Whether all of `other` is in it.
    pub fn encloses(self, other: Self) -> bool {
        (self.low <= other.low) & (other.high <= self.high)
    }

    /// The span with both ends moved out by `margin`.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.low - margin, self.high + margin)
    }

    /// Both its ends, and places between them that are at most `spacing` apart.
    pub fn evenly(self, spacing: f32) -> impl DoubleEndedIterator<Item = f32> {
        let gaps = (self.length() / spacing).ceil().max(1.0);
        let before_the_end =
            (0..gaps as u32).map(move |index| self.low + self.length() * index as f32 / gaps);
        before_the_end.chain([self.high])
    }

    /// The same span, somewhere else.
    #[must_use]
    pub fn moved(self, by: f32) -> Self {
        Self::new(self.low + by, self.high + by)
    }

    /// The part of it in which a value is in `range`, if that goes steadily from `at_low` to `at_high`.
    #[must_use]
    pub fn where_within(self, at_low: f32, at_high: f32, range: Self) -> Self {
        if range.contains(at_low) && range.contains(at_high) {
            return self;
        }
        if !range.touches(Self::over([at_low, at_high])) {
            return Self::EMPTY;
        }
        let place = |value: f32| self.low + self.length() * (value - at_low) / (at_high - at_low);
        self.within(Self::over([place(range.low), place(range.high)]))
    }

    /// What the two share.
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self::new(greater(self.low, other.low), lesser(self.high, other.high))
    }
}

/// One instruction, where `f32::min` takes several to mind a first operand that is not a number.
fn lesser(own: f32, other: f32) -> f32 {
    if other < own { other } else { own }
}

fn greater(own: f32, other: f32) -> f32 {
    if other > own { other } else { own }
}

/// Spans that are in order and apart.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spans(SmallVec<[Span; 4]>);

impl Spans {
    /// The union of some spans, with each gap narrower than `gap` closed.
    pub fn closing(gap: f32, spans: impl IntoIterator<Item = Span>) -> Self {
        let mut merged = Self::default();
        spans.into_iter().for_each(|span| merged.add(span, gap));
        merged
    }

    /// Adds a span, and closes the gaps beside it that are narrower than `gap`.
    #[inline]
    pub fn add(&mut self, span: Span, gap: f32) {
        if span.is_empty() {
            return;
        }
        // Most spans come after all the others, or join only the last.
        match self.0.last_mut() {
            None => self.0.push(span),
            Some(last) if last.high + gap < span.low => self.0.push(span),
            Some(last) if last.low <= span.low => *last = last.including(span.high),
            Some(_) => self.add_among(span, gap),
        }
    }

    fn add_among(&mut self, span: Span, gap: f32) {
        let spans = self.0.as_mut_slice();
        let first = spans
            .iter()
            .take_while(|other| other.high + gap < span.low)
            .count();
        let joined = spans[first..]
            .iter()
            .take_while(|other| other.low - gap <= span.high)
            .count();
        if joined == 0 {
            return self.0.insert(first, span);
        }
        spans[first] = span
            .including(spans[first].low)
            .including(spans[first + joined - 1].high);
        if joined > 1 {
            self.0.drain(first + 1..first + joined);
        }
    }

    /// The spans, from the lowest.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Span> {
        self.0.iter().copied()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether all of `span` is in the set.
    pub fn covers(&self, span: Span) -> bool {
        self.iter().any(|ours| ours.encloses(span))
    }

    /// Whether any of `span` is in the set.
    pub fn touches(&self, span: Span) -> bool {
        self.iter().any(|ours| ours.touches(span))
    }

    /// The span that holds `value`.
    pub fn holding(&self, value: f32) -> Option<Span> {
        self.iter().find(|span| span.contains(value))
    }

    /// What is in both sets.
    #[must_use]
    pub fn within(&self, other: &Self) -> Self {
        let mut shared = Self::default();
        for ours in self.iter() {
            other
                .iter()
                .map(|theirs| ours.within(theirs))
                .filter(|span| !span.is_empty())
                .for_each(|span| shared.0.push(span));
        }
        shared
    }

    /// What is left when `hole` is taken out.
    #[must_use]
    pub fn without(&self, hole: Span) -> Self {
        let mut left = Self::default();
        for span in self.iter() {
            let sides = [
                Span::new(span.low, hole.low),
                Span::new(hole.high, span.high),
            ];
            match span.touches(hole) {
                true => sides
                    .into_iter()
                    .filter(|part| part.length() > 0.0)
                    .for_each(|part| left.0.push(part)),
                false => left.0.push(span),
            }
        }
        left
    }
}

impl From<Span> for Spans {
    fn from(span: Span) -> Self {
        Self::from_iter([span])
    }
}

impl FromIterator<Span> for Spans {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        Self::closing(0.0, spans)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn spans() -> impl Strategy<Value = Vec<Span>> {
        prop::collection::vec(
            (0.0f32..10.0, 0.0f32..2.0).prop_map(|(low, length)| Span::new(low, low + length)),
            0..8,
        )
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn sets_agree_with_their_members(a in spans(), b in spans(), value in 0.0f32..12.0) {
            let holds = |list: &[Span]| list.iter().any(|span| span.contains(value));
            let (first, second): (Spans, Spans) = (a.iter().copied().collect(), b.iter().copied().collect());
            prop_assert_eq!(first.within(&second).holding(value).is_some(), holds(&a) && holds(&b));
            let rest = b.iter().fold(first, |rest, hole| rest.without(*hole));
            prop_assert_eq!(rest.holding(value).is_some(), holds(&a) && !holds(&b));
        }

        #[test]
        fn closing_leaves_no_narrow_gap_in_any_order(list in spans()) {
            let closed = Spans::closing(0.5, list.iter().copied());
            prop_assert!(closed.0.windows(2).all(|pair| pair[1].low - pair[0].high >= 0.499));
            prop_assert_eq!(closed, Spans::closing(0.5, list.into_iter().rev()));
        }
    }
}
