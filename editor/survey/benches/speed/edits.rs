//! How soon the tints follow an object that is dragged.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use parapet_runtime::level::{Block, Level, Marker, Motion, Object, Shape, Shuttle, Tag};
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

pub fn drag(object: Object, mut level: Level, mut survey: Survey) -> Outcome<Latency> {
    let profile = survey.rules().profile.clone();
    let mut world = survey.rules().world.clone();
    let center = default_start(&level, &profile, &world)
        .ok_or("the level has no floor")?
        .position;
    let size = world.bounds().size();
    let radius = RADIUS.min(size.x.min(size.z) / 4.0);
    let id = level.add(object);
    let mut times: Vec<f64> = Vec::new();
    for step in 0..MOVES {
        let at =
            center + Quat::from_rotation_y(TAU * step as f32 / MOVES as f32) * Vec3::X * radius;
        level
            .objects
            .entry(id)
            .and_modify(|object| object.placement.at = at);
        let retinted = timed(1, || {
            world = world.edited(&level, &profile, &[id]);
            survey.retarget(&world, &profile);
            survey.refresh(at, usize::MAX).meshes()
        });
        times.push(retinted.milliseconds);
    }
    times.sort_by(f64::total_cmp);
    Ok(Latency {
        median: times[MOVES / 2],
        percentile_95: times[MOVES * 95 / 100],
    })
}
