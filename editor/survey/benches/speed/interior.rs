//! A building of many rooms and cuts: opening it, and dragging one of its doorways.

use std::fmt::Write;

use fastrand::Rng;
use glam::{Vec2, Vec3};
use parapet_runtime::level::Level;

use crate::{Outcome, RUNS, edits, timed, whole};

/// The rooms of each storey stand in rows of this many.
const COLUMNS: usize = 10;
const STOREYS: usize = 2;
/// All in metres.
const WALLS: f32 = 0.3;
const HEIGHT: f32 = 3.0;
/// How far the doorway is dragged to either side.
const SLIDE: f32 = 1.5;

/// What a building of one size costs, in milliseconds.
struct Cost {
    opening: f64,
    tinting: f64,
    drag: f64,
}

pub fn measure() -> Outcome {
    let usual = measure_building(200)?;
    let large = measure_building(2000)?;
    println!(
        "ten times the rooms: opening {:.1} times, tinting {:.1} times, a drag {:.1} times",
        large.opening / usual.opening,
        large.tinting / usual.tinting,
        large.drag / usual.drag
    );
    Ok(())
}

fn measure_building(rooms: usize) -> Outcome<Cost> {
    let text = building(rooms)?;
    let opened = timed(RUNS, || Level::from_toml("rooms.level.toml", &text));
    let level = opened.result?;
    let surveyed = whole(&level, 2, RUNS)?;

    let cuts = level
        .objects
        .iter()
        .filter(|(_, object)| object.name != "Room");
    let cut_count = cuts
        .clone()
        .filter(|(_, it)| it.as_block().is_some())
        .count();
    // One in the thick of the building, with rooms on every side and above.
    let mut doors = cuts.filter(|(_, object)| object.name == "Door");
    let (&id, door) = doors
        .nth(4 * COLUMNS + 8)
        .ok_or("there are too few doors")?;
    let home = door.placement.at;
    let along = door.placement.transform().transform_vector3(Vec3::X);
    let place = |angle: f32| home + along * SLIDE * angle.sin();
    let latency = edits::drag_along(id, level, surveyed.result, place)?;
    println!(
        "{rooms} rooms and {cut_count} cuts: read and carved in {:.0} ms, tinted in {:.0} ms; \
         a doorway's move {:.1} ms, 95th percentile {:.1} ms",
        opened.milliseconds, surveyed.milliseconds, latency.median, latency.percentile_95
    );
    Ok(Cost {
        opening: opened.milliseconds,
        tinting: surveyed.milliseconds,
        drag: latency.percentile_95,
    })
}

/// The file of a building whose rooms share their walls, floors and ceilings. No two are alike, and
/// each two have five cuts.
fn building(rooms: usize) -> Outcome<String> {
    let mut random = Rng::with_seed(1);
    let mut side = || 6.0 + random.u8(..16) as f32 / 4.0;
    let widths: Vec<f32> = (0..COLUMNS).map(|_| side()).collect();
    let depths: Vec<f32> = (0..rooms / STOREYS / COLUMNS).map(|_| side()).collect();
    let mut text = String::from("version = 2\n[[marker]]\nkind = 'start'\nat = [2, 0, 2]\n");
    for storey in 0..STOREYS {
        let mut corner = Vec3::Y * storey as f32 * (HEIGHT + WALLS);
        for depth in &depths {
            corner.x = 0.0;
            for (column, width) in widths.iter().enumerate() {
                let has_window = column % 2 == 0;
                write_room(&mut text, corner, Vec2::new(*width, *depth), has_window)?;
                corner.x += width + WALLS;
            }
            corner.z += depth + WALLS;
        }
    }
    Ok(text)
}

/// A room with doors toward +X and +Z.
fn write_room(text: &mut String, corner: Vec3, plan: Vec2, has_window: bool) -> Outcome {
    let size = Vec3::new(plan.x, HEIGHT, plan.y);
    let at = corner + size.with_y(0.0) / 2.0;
    writeln!(
        text,
        "[[block]]\nname = 'Room'\nsize = {size}\nat = {at}\nwalls = {WALLS}"
    )?;
    let mut write_cut = |name: &str, size: Vec3, at: Vec3, yaw: f32| {
        writeln!(
            text,
            "[[block]]\nname = '{name}'\nsize = {size}\nat = {at}\nyaw = {yaw}\ncut = true"
        )
    };
    let door = Vec3::new(1.2, 2.2, 0.5);
    let in_front = at + Vec3::Z * (plan.y + WALLS) / 2.0;
    let in_side = at + Vec3::X * (plan.x + WALLS) / 2.0;
    write_cut("Door", door, in_front, 0.0)?;
    write_cut("Door", door, in_side, 90.0)?;
    if has_window {
        let sill = in_side + Vec3::new(0.0, 1.15, 1.8);
        write_cut("Window", Vec3::new(1.2, 1.1, 0.5), sill, 90.0)?;
    }
    Ok(())
}
