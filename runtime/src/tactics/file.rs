//! The `.tactics` file: a line that names the format, a BLAKE3 checksum, and [`Baked`] as postcard.

use std::path::Path;

use glam::Vec3;

use super::baked::{Baked, MAX_FLOOR_CELLS, fingerprint_of};
use super::{Patch, Tactics};
use crate::file::{FileError, read_bytes};
use crate::level::{Level, MAX_COORDINATE};
use crate::profile::Profile;

const MAGIC: &[u8] = b"Parapet tactics\n";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;
const REMEDY: &str = "bake it again with `parapet export LEVEL --out FILE.tactics`";

impl Tactics {
    /// Reads a baked file. One that is damaged, or was baked for another level or profile, is
    /// refused.
    pub fn load(
        path: impl AsRef<Path>,
        level: &Level,
        profile: &Profile,
    ) -> Result<Self, FileError> {
        let file = path.as_ref().display().to_string();
        let bytes =
            read_bytes(path.as_ref(), MAX_BYTES).map_err(|cause| FileError::new(&file, cause))?;
        Self::from_bytes(&file, &bytes, level, profile)
    }

    /// The same from the file's contents. `file` is the name that errors give.
    pub fn from_bytes(
        file: &str,
        bytes: &[u8],
        level: &Level,
        profile: &Profile,
    ) -> Result<Self, FileError> {
        let tactics = Self::read(file, bytes)?;
        tactics.check_fresh(file, level, profile)?;
        Ok(tactics)
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        sealed(&self.network().baked)
    }

    /// Reads a file, whatever level it is for.
    pub(crate) fn read(file: &str, bytes: &[u8]) -> Result<Self, FileError> {
        let damaged = |how: &str| FileError::new(file, format_args!("{how}; {REMEDY}"));
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            return Err(damaged("it doesn't begin as a tactics file does"));
        };
        let cut_short = || damaged("it is cut short");
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        FileError::check_version(file, u32::from_le_bytes(*version).into(), VERSION)?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
        if blake3::hash(body) != *checksum {
            return Err(damaged("it is damaged or cut short"));
        }
        let baked = postcard::from_bytes(body).ok().filter(is_sound);
        let baked =
            baked.ok_or_else(|| damaged("its floors, leaps and cover don't fit together"))?;
        Ok(Self::from_baked(baked))
    }

    /// Refuses tactics that were baked for another level or profile.
    pub(crate) fn check_fresh(
        &self,
        file: &str,
        level: &Level,
        profile: &Profile,
    ) -> Result<(), FileError> {
        let baked = &self.network().baked;
        let changed = if baked.level != fingerprint_of(level) {
            "level"
        } else if baked.profile != profile.fingerprint() {
            "profile"
        } else {
            return Ok(());
        };
        let cause = format!("it is stale: the {changed} is not the one it was baked for; {REMEDY}");
        Err(FileError::new(file, cause))
    }
}

fn sealed(baked: &Baked) -> Vec<u8> {
    let body = postcard::to_allocvec(baked).expect("lists of numbers and names always serialise");
    let checksum = blake3::hash(&body);
    [MAGIC, &VERSION.to_le_bytes(), checksum.as_bytes(), &body].concat()
}

/// Whether no query can go out of range in it. A checksum shows only that nothing was damaged.
fn is_sound(baked: &Baked) -> bool {
    let is_floor = |index: &u32| (*index as usize) < baked.floors.len();
    let mut leaps = baked.leaps.iter();
    let mut spots = baked.spots.iter();
    baked.sprint_speed > 0.0
        && baked.crouch_speed > 0.0
        && baked.floors.iter().all(is_sound_floor)
        && baked.walks.len() == baked.floors.len()
        && baked.walks.iter().flatten().all(is_floor)
        && leaps.all(|leap| is_floor(&leap.from) && is_floor(&leap.to) && leap.metres >= 0.0)
        && spots.all(|spot| is_floor(&spot.floor))
}

fn is_sound_floor(floor: &Patch) -> bool {
    // An object's origin is within the limit, and its geometry may reach as far again.
    let is_in_level = |place: Vec3| place.abs().cmple(Vec3::splat(2.0 * MAX_COORDINATE)).all();
    (1..=MAX_FLOOR_CELLS).contains(&floor.cells)
        && floor.half >= 0.0
        && is_in_level(floor.at)
        && is_in_level(floor.first_cell.extend(0.0))
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use proptest::prelude::*;

    use super::*;
    use crate::rules::Rules;
    use crate::tactics::PathQuery;
    use crate::world::World;

    fn two_floors() -> Baked {
        let floor = |x: f32| Patch {
            at: Vec3::new(x, 0.0, 0.25),
            half: 0.0,
            slope: Vec2::ZERO,
            can_stand: true,
            is_level: true,
            is_whole: true,
            first_cell: Vec2::new(x, 0.25),
            cells: 1,
        };
        Baked {
            sprint_speed: 9.0,
            crouch_speed: 2.5,
            floors: vec![floor(0.25), floor(0.75)],
            walks: vec![vec![1], vec![0]],
            ..Baked::default()
        }
    }

    #[test]
    fn a_link_to_no_floor_is_refused_though_the_checksum_is_right() {
        let mut baked = two_floors();
        assert!(Tactics::read("f", &sealed(&baked)).is_ok());
        baked.walks[0].push(2);
        let error = Tactics::read("f", &sealed(&baked)).unwrap_err();
        assert!(error.cause.contains("don't fit together"), "{error}");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn damaged_contents_under_a_right_checksum_are_refused_or_safe_to_search(seed: u64) {
            let body = crate::testing::damage(&postcard::to_allocvec(&two_floors()).unwrap(), seed);
            let checksum = blake3::hash(&body);
            let bytes = [MAGIC, &VERSION.to_le_bytes(), checksum.as_bytes(), &body].concat();
            match Tactics::read("f", &bytes) {
                Ok(tactics) => {
                    let query = PathQuery::new(Vec3::splat(0.25), Vec3::new(0.75, 0.0, 0.25));
                    let path = tactics.path(&query, Rules::new(&World::default(), &Profile::default()));
                    prop_assert!(path.is_none_or(|path| path.points().count() > 0));
                }
                Err(error) => prop_assert_eq!(error.file, "f"),
            }
        }
    }
}
