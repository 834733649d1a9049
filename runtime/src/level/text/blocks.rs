//! Reading the keys that give a block its geometry.

use glam::{Vec2, Vec3};

use super::remarks::Remarks;
use super::values::{self, choice};
use crate::file::FileError;
use crate::file::table::{Entry, Table};
use crate::level::{Block, Clip, Kind, Motion, Object, Purpose, Room, Shape, limits};

/// The keys that only some shapes have.
pub(super) fn shape_keys() -> Vec<&'static str> {
    let mut keys = vec!["size", "height"];
    for (_, mut shape) in Shape::KINDS {
        keys.extend(shape.parameters().map(|(parameter, _)| parameter.key));
        keys.extend(shape.info().points.as_ref().map(|points| points.key));
    }
    keys
}

/// Makes an object the block that a table describes, without building its model. The object must
/// have its name, which errors give.
pub(super) fn read(
    object: &mut Object,
    table: &mut Table,
    shape_keys: &[&str],
    remarks: &mut Remarks,
) -> Result<(), FileError> {
    let shape = table.read("shape", |entry| choice(entry, "shape", &Shape::KINDS))?;
    let mut block = Block::new(shape.unwrap_or(Shape::Box), Vec3::ONE);
    values::parameters(table, block.shape.parameters())?;
    if let Some(color) = table.read("color", values::color)? {
        block.color = color;
    }
    block.purpose = purpose(object, block.shape, table, remarks)?;
    block.uncut = values::switch(table, "uncut")?;
    let clips = table.take("clip");
    object.form.clips = clips.map(read_clips).transpose()?.unwrap_or_default();

    let points_key = block.shape.info().points.as_ref().map(|points| points.key);
    // Another shape's keys are refused first, since they tell better than a missing key what is wrong.
    let size_key = if points_key.is_some() {
        "height"
    } else {
        "size"
    };
    table.take(size_key);
    let points = points_key.and_then(|key| table.take(key));
    table.refuse(shape_keys, block.shape.name())?;
    if let Some(key) = points_key {
        object.form.points = read_points(table.take_required(block.shape.name(), key)?)?;
        let height = table.take_required(block.shape.name(), size_key)?;
        let extent = object.form.extent();
        block.size = Vec3::new(extent.x, height.number_in(&limits::SIZE, "m")?, extent.y);
    } else {
        let size = table.take_required("block", size_key)?;
        block.size = size.vector(&limits::SIZE)?;
    }
    object.kind = Kind::Block(block);

    match (object.shape_fault(), points.or(clips)) {
        (Some(fault), Some(entry)) => Err(entry.error(fault)),
        _ => Ok(()),
    }
}

fn purpose(
    object: &Object,
    shape: Shape,
    table: &mut Table,
    remarks: &mut Remarks,
) -> Result<Purpose, FileError> {
    let name = &object.name;
    let cut = table.take("cut");
    let is_cut = cut.map(Entry::switch).transpose()?.unwrap_or(false);
    let open = table.take("open");
    let Some(walls) = table.take("walls") else {
        if let Some(open) = open {
            let cause = format_args!("{name:?} has `open` faces, but no `walls` to make it a room");
            return Err(open.error(cause));
        }
        if let Some(cut) = cut.filter(|_| is_cut && object.motion != Motion::Fixed) {
            remarks.add(
                cut,
                format_args!("{name:?} moves in play, so it cuts nothing"),
            );
        }
        return Ok(if is_cut { Purpose::Cut } else { Purpose::Solid });
    };
    if is_cut {
        let cause = format_args!("{name:?} has `walls` and `cut`, but is either a room or a cut");
        return Err(walls.error(cause));
    }
    if !shape.can_be_room() {
        let shapes = Shape::KINDS.iter().filter(|(_, shape)| shape.can_be_room());
        let names: Vec<&str> = shapes.map(|(name, _)| *name).collect();
        return Err(walls.error(format_args!(
            "{name:?} has `walls`, but only these shapes can be rooms: {}",
            names.join(", ")
        )));
    }
    let mut room = Room::new(walls.number_in(&limits::THICKNESS, "m")?);
    let faces: Vec<(&str, usize)> = Block::FACES.into_iter().zip(0..).collect();
    for face in open.map(Entry::items).transpose()?.unwrap_or_default() {
        room.open[choice(face, "face", &faces)?] = true;
    }
    Ok(Purpose::Room(room))
}

fn read_points(list: Entry) -> Result<Vec<Vec2>, FileError> {
    let items = list.items()?.into_iter();
    items
        .map(|point| point.numbers(&limits::POINT, "m").map(Vec2::from))
        .collect()
}

fn read_clips(list: Entry) -> Result<Vec<Clip>, FileError> {
    let mut clips = Vec::new();
    for entry in list.items()? {
        let mut table = entry.table()?;
        let at = table.read("at", |at| at.vector(&limits::PLACE))?;
        let normal = table.take_required("clip", "normal")?;
        table.finish()?;
        clips.push(Clip {
            at: at.unwrap_or_default(),
            normal: normal.numbers(&(f32::MIN..=f32::MAX), "")?.into(),
        });
    }
    Ok(clips)
}
