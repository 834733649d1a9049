//! Reading the values that several kinds of object have.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::remarks::Remarks;
use crate::file::table::{Entry, Table};
use crate::file::{FileError, lookup};
use crate::level::surface::PRESETS;
use crate::level::{Motion, Parameter, ParameterValue, Shuttle, Surface, Tag, limits};

/// The parts of a placement that a table gives.
#[derive(Clone, Copy)]
pub(super) struct PartialPlacement {
    pub at: Option<Vec3>,
    pub turn: Option<Vec3>,
    pub scale: Option<Vec3>,
}

/// The value that an entry names. `kind` is what an error calls such a value.
pub(super) fn choice<T: Copy>(
    entry: Entry,
    kind: &str,
    known: &[(&str, T)],
) -> Result<T, FileError> {
    lookup(kind, entry.text()?, known).map_err(|cause| entry.error(cause))
}

/// A switch that is off unless the table has it.
pub(super) fn switch(table: &mut Table, key: &'static str) -> Result<bool, FileError> {
    Ok(table.read(key, Entry::switch)?.unwrap_or(false))
}

/// Replaces the value of each parameter that the table has.
pub(super) fn parameters<'a>(
    table: &mut Table,
    parameters: impl Iterator<Item = (&'static Parameter, ParameterValue<'a>)>,
) -> Result<(), FileError> {
    for (
        Parameter {
            key, range, unit, ..
        },
        value,
    ) in parameters
    {
        let Some(entry) = table.take(key) else {
            continue;
        };
        match value {
            ParameterValue::Number(number) => *number = entry.number_in(range, unit)?,
            ParameterValue::Whole(whole) => *whole = entry.number_in(range, unit)? as u32,
            ParameterValue::Pair(pair) => *pair = entry.numbers(range, unit)?.into(),
            ParameterValue::Vector(vector) => *vector = entry.numbers(range, unit)?.into(),
            ParameterValue::Switch(is_on) => *is_on = entry.switch()?,
            ParameterValue::Color(rgb) => *rgb = color(entry)?,
        }
    }
    Ok(())
}

pub(in crate::level) fn color(entry: Entry) -> Result<[u8; 3], FileError> {
    crate::level::material::from_hexadecimal(entry.text()?)
        .ok_or_else(|| entry.error("a colour is six hexadecimal digits, as in \"#c8c6c0\""))
}

/// `within` bounds each coordinate of the place.
pub(super) fn placement(
    table: &mut Table,
    within: RangeInclusive<f32>,
) -> Result<PartialPlacement, FileError> {
    let at = table.read("at", |at| at.vector(&within))?;
    let pitch = table.read("pitch", Entry::number)?;
    let yaw = table.read("yaw", Entry::number)?;
    let roll = table.read("roll", Entry::number)?;
    let angles = [pitch, yaw, roll];
    let is_turned = angles.iter().any(Option::is_some);
    Ok(PartialPlacement {
        at,
        turn: is_turned.then(|| angles.map(Option::unwrap_or_default).into()),
        scale: table.read("scale", scale)?,
    })
}

/// One number, or one for each axis.
fn scale(entry: Entry) -> Result<Vec3, FileError> {
    let (least, most) = limits::SCALE.into_inner();
    let range = -most..=most;
    let scale = if entry.is_list() {
        Vec3::from(entry.numbers(&range, "")?)
    } else {
        Vec3::splat(entry.number_in(&range, "")?)
    };
    if scale.abs().min_element() < least {
        return Err(entry.error(format_args!("a `scale` can't be nearer to 0 than {least}")));
    }
    Ok(scale)
}

pub(super) fn surface(table: &mut Table, remarks: &mut Remarks) -> Result<Surface, FileError> {
    let mut surface = Surface {
        preset: table.read("preset", |entry| choice(entry, "preset", &PRESETS))?,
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
    let by = table.take("by");
    let seconds = table.take("seconds");
    let wait = table.take("wait");
    table.finish()?;
    let (Some(by), Some(seconds)) = (by, seconds) else {
        let cause = "`moves` needs `by` and `seconds`, as in { by = [0, 3, 0], seconds = 2 }";
        return Err(moves.error(cause));
    };
    let wait = match wait {
        Some(wait) => wait.number_in(&limits::WAIT, "s")?,
        None => 0.0,
    };
    Ok(Shuttle {
        by: by.vector(&limits::PLACE)?,
        seconds: seconds.number_in(&limits::TRAVEL, "s")?,
        wait,
    })
}
