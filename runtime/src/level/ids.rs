//! Giving out ids, so that none is given out twice.

use super::{Level, Object, ObjectId};

/// No object has a larger id, so counting on from one can't overflow. One that a file states is
/// replaced.
pub(super) const MAX_ID: u32 = 1 << 30;

/// The members of prefabs have ids above [`MAX_ID`], up to this.
#[cfg(feature = "plugin")]
pub(super) const MAX_MEMBER_ID: u32 = 2 * MAX_ID;

/// An id for the member at a path. Another `attempt` gives another.
pub(super) fn member_id(path: &[u32], attempt: u32) -> ObjectId {
    ObjectId(MAX_ID + hashed(path.iter().copied().chain([attempt])))
}

/// An id for something in an import that has only a name. Another `attempt` gives another.
pub(super) fn named_id(name: &str, attempt: u32) -> u32 {
    hashed(name.chars().map(u32::from).chain([attempt]))
}

/// From 1 to [`MAX_ID`]. Exports and overrides hold these, so the hash must never change.
fn hashed(numbers: impl Iterator<Item = u32>) -> u32 {
    /// 2⁶⁴ over the golden ratio, which spreads consecutive numbers evenly.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut hash = SPREAD;
    for number in numbers {
        hash = (hash ^ u64::from(number)).wrapping_mul(SPREAD);
        hash ^= hash >> 32;
    }
    1 + (hash as u32) % MAX_ID
}

impl ObjectId {
    /// Whether it is one that a level file may state, as that of a member is not.
    pub(super) fn is_own(self) -> bool {
        self.0 <= MAX_ID
    }
}

/// How far a level has come in giving out ids. All marks are equal, since two levels with the same
/// contents are the same level.
#[derive(Debug, Clone, Copy, Default)]
pub struct IdMark {
    /// Each id below this has been given out, though its object may be gone.
    next: u32,
    /// The last id that was used again, after all had been given out.
    reused: u32,
}

impl PartialEq for IdMark {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Level {
    /// Adds an object and returns its id, which no object of this level has had before.
    ///
    /// There are 2³⁰ ids. Only once the last has been given out are free ones used again.
    pub fn add(&mut self, mut object: Object) -> ObjectId {
        object.leave_copy();
        object.is_expanded = false;
        let id = match self.next_id() {
            next @ ..=MAX_ID => ObjectId(next),
            _ => self.reusable_id(),
        };
        self.objects.insert(id, object);
        self.retire_id(id);
        id
    }

    /// Keeps an id, and all below it, from being given out.
    #[doc(hidden)]
    pub fn retire_id(&mut self, id: ObjectId) {
        if id.is_own() {
            self.id_mark.next = self.next_id().max(id.0 + 1);
        }
    }

    /// Trades its mark for another. That takes back the ids of objects that were only previewed.
    #[doc(hidden)]
    pub fn swap_id_mark(&mut self, other: &mut IdMark) {
        std::mem::swap(&mut self.id_mark, other);
    }

    /// Its mark, to trade back later.
    #[doc(hidden)]
    pub fn id_mark(&self) -> IdMark {
        self.id_mark
    }

    /// Goes on from a file's `next_id`, unless its objects imply a higher one.
    pub(super) fn resume_ids_at(&mut self, next: u32) {
        self.id_mark.next = self.next_id().max(next);
    }

    /// The `next_id` of its file, if that needs one.
    pub(super) fn next_id_to_write(&self) -> Option<u32> {
        let next = self.id_mark.next;
        (next > self.implied_next_id()).then_some(next)
    }

    /// The id that the next object would get.
    #[doc(hidden)]
    pub fn next_id(&self) -> u32 {
        self.id_mark.next.max(self.implied_next_id())
    }

    fn implied_next_id(&self) -> u32 {
        let last = self.objects.range(..=ObjectId(MAX_ID)).next_back();
        last.map_or(1, |(last, _)| last.0 + 1)
    }

    /// The search goes on from where the last one ended. No level that fits in memory has all ids.
    fn reusable_id(&mut self) -> ObjectId {
        loop {
            self.id_mark.reused = self.id_mark.reused % MAX_ID + 1;
            let id = ObjectId(self.id_mark.reused);
            if !self.objects.contains_key(&id) {
                return id;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use proptest::prelude::*;

    use super::*;
    use crate::level::Marker;

    const BY_HAND: &str = "# Ours.\nmarker = [{ kind = 'start' }, { kind = 'threat' }]\n";

    fn threat() -> Object {
        Object::marker("Threat", Marker::Threat)
    }

    fn read(text: &str) -> Level {
        Level::from_toml("a.level.toml", text).unwrap()
    }

    fn saved_over(level: &Level, previous: &str) -> String {
        let path = Path::new("a.level.toml");
        level.to_toml_over(previous, path).unwrap()
    }

    #[test]
    fn next_id_is_written_only_while_the_objects_do_not_imply_it() {
        let mut level = read(BY_HAND);
        assert!(!saved_over(&level, BY_HAND).contains("next_id"));

        level.objects.pop_last();
        let after_removing = saved_over(&level, BY_HAND);
        assert!(after_removing.contains("next_id = 3"), "{after_removing}");
        assert!(read("version = 2\n") == read("version = 2\nnext_id = 9"));

        assert_eq!(level.add(threat()).number(), 3);
        let after_adding = saved_over(&level, &after_removing);
        assert!(!after_adding.contains("next_id"), "{after_adding}");
        assert!(after_adding.contains("# Ours."), "{after_adding}");
    }

    #[test]
    fn an_object_that_is_added_by_hand_takes_no_id_that_was_used() {
        let level = read("next_id = 9\nmarker = [{ kind = 'start', id = 2 }, { kind = 'threat' }]");
        assert!(level.objects.keys().map(|id| id.0).eq([2, 9]));
    }

    #[test]
    fn ids_do_not_run_over_their_limit() {
        let mut level = read(&format!(
            "marker = [{{ kind = 'start', id = {MAX_ID} }}, {{ kind = 'threat', id = 1 }}]"
        ));
        assert_eq!([(); 2].map(|()| level.add(threat()).number()), [2, 3]);
        level.objects.pop_last();
        assert!(read(&saved_over(&level, "")) == level);

        let error = Level::from_toml("a", "\nnext_id = 4294967295").unwrap_err();
        assert!(error.to_string().starts_with("a: line 2: `next_id`"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn no_id_comes_twice_however_often_the_level_is_saved_and_opened(
            moves in prop::collection::vec(0..4, 30),
        ) {
            let mut text = BY_HAND.to_owned();
            let mut level = read(&text);
            let mut given: BTreeSet<ObjectId> = level.objects.keys().copied().collect();
            for choice in moves {
                match choice {
                    0 => prop_assert!(given.insert(level.add(threat()))),
                    1 => drop(level.objects.pop_last()),
                    2 => drop(level.objects.pop_first()),
                    _ => {
                        text = saved_over(&level, &text);
                        let reopened = read(&text);
                        prop_assert!(reopened == level && text.contains("# Ours."), "{text}");
                        level = reopened;
                    }
                }
            }
        }
    }
}
