//! How soon the tints follow an object that is dragged.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use parapet_runtime::FileError;
use parapet_runtime::level::{Block, Level, Marker, Motion, Object, ObjectId, Shape, Shuttle, Tag};
use parapet_runtime::movement::default_start;
use parapet_survey::Survey;

use crate::{Outcome, timed};

/// The object circles the start at this many metres, or at a quarter of the level's width if that
/// is less.
const RADIUS: f32 = 4.0;
const MOVES: usize = 200;

/// The milliseconds from an edit until the meshes of the changed tiles are ready.
pub struct Latency {
    pub median: f64,
    pub percentile_95: f64,
}

pub fn crate_block() -> Object {
    Object::block("Crate", Block::new(Shape::Box, Vec3::ONE))
}

fn moving(name: &str, motion: Motion) -> Object {
    let mut object = crate_block();
    object.name = name.into();
    object.motion = motion;
    object
}

/// One object of each kind that a designer drags about.
pub fn objects() -> [Object; 6] {
    let mut anchor = Object::block("Anchor", Block::new(Shape::Box, Vec3::splat(0.4)));
    anchor.surface.tags.set(Tag::Grapple, true);
    [
        crate_block(),
        anchor,
        Object::marker("Start", Marker::Start),
        Object::marker("Hazard", Marker::Hazard { size: Vec3::ONE }),
        moving("Platform", Motion::Shuttle(Shuttle::new(Vec3::Y, 2.0))),
        moving("Prop", Motion::Prop(20.0)),
    ]
}

/// Adds an object, and drags it round the start.
pub fn drag(object: Object, mut level: Level, survey: Survey) -> Outcome<Latency> {
    let rules = survey.rules();
    let center = default_start(&level, rules.profile, rules.world)
        .ok_or("the level has no floor")?
        .position;
    let size = rules.world.bounds().size();
    let radius = RADIUS.min(size.x.min(size.z) / 4.0);
    let id = level.add(object);
    let place = |angle: f32| center + Quat::from_rotation_y(angle) * Vec3::X * radius;
    drag_along(id, level, survey, place)
}

/// Drags an object to the `place` that each angle of a full turn gives, in radians.
pub fn drag_along(
    id: ObjectId,
    mut level: Level,
    mut survey: Survey,
    place: impl Fn(f32) -> Vec3,
) -> Outcome<Latency> {
    let profile = survey.rules().profile.clone();
    let mut world = survey.rules().world.clone();
    let mut times: Vec<f64> = Vec::new();
    for step in 0..MOVES {
        let at = place(TAU * step as f32 / MOVES as f32);
        level
            .objects
            .entry(id)
            .and_modify(|object| object.placement.at = at);
        let retinted = timed(1, || {
            let mut changed = level.rebuild_blocks_near(&[id])?;
            changed.push(id);
            world = world.edited(&level, &profile, &changed);
            survey.retarget(&world, &profile);
            Ok::<_, FileError>(survey.refresh(at, usize::MAX).meshes())
        });
        retinted.result?;
        times.push(retinted.milliseconds);
    }
    times.sort_by(f64::total_cmp);
    Ok(Latency {
        median: times[MOVES / 2],
        percentile_95: times[MOVES * 95 / 100],
    })
}
