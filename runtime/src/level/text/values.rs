//! Reading the values that several kinds of object have.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::remarks::Remarks;
use crate::file::table::{Entry, Table};
use crate::file::{FileError, lookup};
use crate::level::surface::PRESETS;
use crate::level::{Motion, Shuttle, Surface, Tag, limits};

pub(super) fn choice<T: Copy>(
    entry: Entry,
    kind: &str,
    known: &[(&str, T)],
) -> Result<T, FileError> {
    lookup(kind, entry.text()?, known).map_err(|cause| entry.error(cause))
}

pub(super) fn switch(table: &mut Table, key: &'static str) -> Result<bool, FileError> {
    table.take(key).map_or(Ok(false), Entry::switch)
}

/// Replaces `value` if the table has the key.
pub(super) fn number(
    table: &mut Table,
    key: &'static str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    unit: &str,
) -> Result<(), FileError> {
    table.take(key).map_or(Ok(()), |entry| {
        entry.number_in(&range, unit).map(|number| *value = number)
    })
}

/// Replaces `value` if the table has a `color`.
pub(super) fn color(table: &mut Table, value: &mut [u8; 3]) -> Result<(), FileError> {
    let Some(entry) = table.take("color") else {
        return Ok(());
    };
    let digits = entry.text()?.trim().trim_start_matches('#');
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 => *value = [red, green, blue],
        _ => return Err(entry.error("a colour is six hexadecimal digits, as in \"#c8c6c0\"")),
    }
    Ok(())
}

/// The place, the turn and the scale, each if the table gives it.
pub(super) fn placement(
    table: &mut Table,
    within: RangeInclusive<f32>,
) -> Result<[Option<Vec3>; 3], FileError> {
    let at = table.take("at").map(|at| at.vector(&within)).transpose()?;
    let angles = ["pitch", "yaw", "roll"].map(|key| table.take(key));
    let [pitch, yaw, roll] = angles.map(|angle| angle.map_or(Ok(0.0), Entry::number));
    let turn = Some(Vec3::new(pitch?, yaw?, roll?)).filter(|_| angles.iter().any(Option::is_some));
    Ok([at, turn, table.take("scale").map(scale).transpose()?])
}

fn scale(entry: Entry) -> Result<Vec3, FileError> {
    let most = *limits::SCALE.end();
    let scale = match entry.items() {
        Ok(_) => entry.numbers(&(-most..=most), "").map(Vec3::from)?,
        Err(_) => Vec3::splat(entry.number_in(&(-most..=most), "")?),
    };
    match scale.abs().min_element() >= *limits::SCALE.start() {
        true => Ok(scale),
        false => Err(entry.error(format_args!(
            "a `scale` can't be nearer to 0 than {}",
            limits::SCALE.start()
        ))),
    }
}

pub(super) fn surface(table: &mut Table, remarks: &mut Remarks) -> Result<Surface, FileError> {
    let preset = table
        .take("preset")
        .map(|entry| choice(entry, "preset", &PRESETS))
        .transpose()?;
    let mut surface = Surface {
        preset,
        ..Surface::default()
    };
    for (key, on) in [("tags", true), ("not_tags", false)] {
        for entry in table.list(key)? {
            let tag = Tag::parse(entry.text()?).map_err(|cause| entry.error(cause))?;
            if surface.tags.get(tag) == Some(!on) {
                let name = tag.name();
                let cause = format_args!("`{name}` is in both `tags` and `not_tags`, and is off");
                remarks.add(entry, cause);
            }
            surface.tags.set(tag, on);
        }
    }
    Ok(surface)
}

pub(super) fn motion(table: &mut Table, remarks: &mut Remarks) -> Result<Motion, FileError> {
    match (table.take("moves"), table.take("mass")) {
        (None, None) => Ok(Motion::Fixed),
        (None, Some(mass)) => mass.number_in(&limits::MASS, "kg").map(Motion::Prop),
        (Some(moves), None) => {
            let shuttle = shuttle(moves)?;
            if shuttle.by == Vec3::ZERO {
                remarks.add(moves, "a platform that moves `by` nothing stands still");
            }
            Ok(Motion::Shuttle(shuttle))
        }
        (Some(_), Some(mass)) => {
            Err(mass.error("a platform has `moves` and a prop has a `mass`; give only one"))
        }
    }
}

fn shuttle(moves: Entry) -> Result<Shuttle, FileError> {
    let mut table = moves.table()?;
    let [by, seconds, wait] = ["by", "seconds", "wait"].map(|key| table.take(key));
    table.finish()?;
    let Some((by, seconds)) = by.zip(seconds) else {
        return Err(
            moves.error("`moves` needs `by` and `seconds`, as in { by = [0, 3, 0], seconds = 2 }")
        );
    };
    let wait = wait.map_or(Ok(0.0), |wait| wait.number_in(&limits::WAIT, "s"))?;
    Ok(Shuttle {
        by: by.vector(&limits::PLACE)?,
        seconds: seconds.number_in(&limits::TRAVEL, "s")?,
        wait,
    })
}
