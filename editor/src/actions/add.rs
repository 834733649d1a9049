//! The Add menu, which the Add panel shows too.

use std::mem::discriminant;

use bevy::prelude::Vec3;
use bevy_egui::egui::Key;
use parapet_runtime::level::{Block, Marker, Motion, Object, Preset, Shape, Shuttle};

use super::{Action, editing};
use crate::model::Model;
use crate::palette::sentence;
use crate::tools::Tool;

const TIMBER: [u8; 3] = [0xa8, 0x91, 0x6f];
/// How a prop moves, until the designer changes that.
pub(crate) const NEW_PROP: Motion = Motion::Prop(20.0);

pub(super) static ACTIONS: &[Action] = &[
    editing("Draw tool", |model| model.tools.draw(None))
        .on(Key::B)
        .showing(|model| matches!(model.tools.tool, Tool::Draw(_))),
    shape::<0>("Draw a box").apart(),
    shape::<1>("Draw a wedge"),
    shape::<2>("Draw a ramp"),
    shape::<3>("Draw stairs"),
    shape::<4>("Draw a cylinder"),
    shape::<5>("Draw a curved wall"),
    shape::<6>("Draw a doorway"),
    shape::<7>("Draw a window"),
    marker::<0>("Place the start").apart(),
    marker::<1>("Place a checkpoint"),
    marker::<2>("Place a finish"),
    marker::<3>("Place a hazard"),
    marker::<4>("Place a light"),
    marker::<5>("Place a threat"),
    marker::<6>("Place a hint"),
    marker::<7>("Place a sign"),
    editing("Place a grapple anchor", |model| {
        hook(model, "Grapple anchor", Vec3::splat(0.5))
    }),
    editing("Place a grapple pole", |model| {
        hook(model, "Grapple pole", Vec3::new(0.25, 6.0, 0.25))
    }),
    editing("Place a moving platform", |model| {
        mover(model, "Platform", Vec3::new(2.0, 0.25, 2.0), new_platform())
    }),
    editing("Place a prop", |model| {
        mover(model, "Prop", Vec3::splat(0.75), NEW_PROP)
    }),
];

const fn shape<const INDEX: usize>(name: &'static str) -> Action {
    editing(name, |model| model.tools.draw(Some(Shape::KINDS[INDEX].1)))
        .showing(|model| matches!(model.tools.tool, Tool::Draw(shape) if discriminant(&shape) == discriminant(&Shape::KINDS[INDEX].1)))
}

const fn marker<const INDEX: usize>(name: &'static str) -> Action {
    editing(name, |model| {
        model.hold(Object::marker(
            sentence(Marker::KINDS[INDEX].0),
            Marker::KINDS[INDEX].1,
        ))
    })
}

fn hook(model: &mut Model, name: &str, size: Vec3) {
    let mut object = Object::block(name, Block::new(Shape::Cylinder, size));
    object.surface = Preset::Grapple.into();
    model.hold(object);
}

fn mover(model: &mut Model, name: &str, size: Vec3, motion: Motion) {
    let mut block = Block::new(Shape::Box, size);
    block.color = TIMBER;
    let mut object = Object::block(name, block);
    object.motion = motion;
    model.hold(object);
}

/// How a platform moves, until the designer changes that.
pub(crate) fn new_platform() -> Motion {
    let mut way = Shuttle::new(Vec3::Y * 3.0, 2.5);
    way.wait = 1.0;
    Motion::Shuttle(way)
}
