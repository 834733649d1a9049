//! The Add menu, which the Add panel shows too.

use std::mem::discriminant;

use bevy::prelude::*;
use bevy_egui::egui::Key;
use parapet_runtime::level::{Block, Marker, Motion, Object, Preset, Shape, Shuttle};

use super::action::{NewAction, editing};
use super::file::ask_for;
use super::menu::{ActionId, KeysColumn, LabelledAction, MenuBuilder};
use crate::dialogs::Purpose;
use crate::icons;
use crate::tools::{self, DrawnShape, Held, Stamp, ToolMenu, Toolbox};

const TIMBER: [u8; 3] = [0xa8, 0x91, 0x6f];
/// How a prop moves, until the designer changes that.
pub(crate) const NEW_PROP: Motion = Motion::Prop(20.0);

pub(crate) struct AddActions {
    /// One for each shape of block that is dragged out as a box.
    pub drawn: Vec<LabelledAction>,
    /// One for each kind of marker, and for each ready-made block.
    pub placed: Vec<LabelledAction>,
    pub material: ActionId,
    pub game: ActionId,
}

pub(super) fn declare(menu: &mut MenuBuilder) -> AddActions {
    menu.begin("Add", KeysColumn::Files);
    menu.add_tools(ToolMenu::Add);

    menu.add(editing("Outline tools, in turn", tools::take_up_outline_tool).key(Key::O));

    menu.separator();
    let drawn = menu.submenu("Blocks", declare_drawn);
    let placed = menu.submenu("Markers and props", declare_placed);
    let material = menu.add(editing("Paint with a picture…", ask_for(Purpose::Material)));
    let game = menu.add(editing(
        "Choose the game's classes…",
        ask_for(Purpose::Game),
    ));
    AddActions {
        game,
        drawn,
        placed,
        material,
    }
}

fn declare_drawn(menu: &mut MenuBuilder) -> Vec<LabelledAction> {
    let mut drawn = Vec::new();
    for (_, shape) in Shape::KINDS {
        // A shape with points has a tool of its own.
        if shape.info().points.is_none() {
            drawn.push(menu.add_labelled(shape.info().label, draw(shape)));
        }
    }
    drawn
}

fn declare_placed(menu: &mut MenuBuilder) -> Vec<LabelledAction> {
    let mut placed = Vec::new();
    for (_, marker) in Marker::KINDS {
        let info = marker.info();
        let object = Object::marker(info.label, marker);
        let action = if object.is_sketch() {
            editing(info.add_label, ask_for(Purpose::Sketch)).icon(icons::of_marker(marker))
        } else {
            place(info.add_label, object)
        };
        placed.push(menu.add_labelled(info.label, action));
    }
    let anchor = hook("Grapple anchor", Vec3::splat(0.5));
    placed.push(menu.add_labelled(
        "Anchor",
        place("Place a grapple anchor", anchor).icon(icons::ANCHOR_SIMPLE),
    ));
    let pole = hook("Grapple pole", Vec3::new(0.25, 6.0, 0.25));
    placed.push(menu.add_labelled(
        "Pole",
        place("Place a grapple pole", pole).icon(icons::LINE_VERTICAL),
    ));
    let platform = mover("Platform", Vec3::new(2.0, 0.25, 2.0), new_platform());
    placed.push(menu.add_labelled("Platform", place("Place a moving platform", platform)));
    let prop = mover("Prop", Vec3::splat(0.75), NEW_PROP);
    placed.push(menu.add_labelled("Prop", place("Place a prop", prop)));
    placed
}

fn draw(shape: Shape) -> NewAction {
    let take_up = move |mut drawn: ResMut<DrawnShape>, mut toolbox: ResMut<Toolbox>| {
        drawn.0 = shape;
        toolbox.take_up(&tools::DRAW);
    };
    let action = editing(shape.info().add_label, take_up).icon(icons::of_shape(shape));
    action.on_if_world(move |world| {
        let drawn = world.resource::<DrawnShape>().0;
        world.resource::<Toolbox>().is_in_hand(&tools::DRAW)
            && discriminant(&drawn) == discriminant(&shape)
    })
}

fn place(name: &str, object: Object) -> NewAction {
    let original = object.clone();
    let hold = move |mut commands: Commands| {
        commands.run_system_cached_with(tools::hold, original.clone());
    };
    let action = editing(name, hold).icon(icons::of_object(&object));
    action.on_if_world(move |world| {
        let stamp = world.resource::<Held>().stamp.as_ref();
        world.resource::<Toolbox>().is_in_hand(&tools::PLACE)
            && stamp.and_then(Stamp::object) == Some(&object)
    })
}

/// A block that the grappling hook holds on.
fn hook(name: &str, size: Vec3) -> Object {
    let mut object = Object::block(name, Block::new(Shape::Cylinder, size));
    object.surface = Preset::Grapple.into();
    object
}

fn mover(name: &str, size: Vec3, motion: Motion) -> Object {
    let mut block = Block::new(Shape::Box, size);
    block.color = TIMBER;
    let mut object = Object::block(name, block);
    object.motion = motion;
    object
}

/// How a platform moves, until the designer changes that.
pub(crate) fn new_platform() -> Motion {
    let mut shuttle = Shuttle::new(Vec3::Y * 3.0, 2.5);
    shuttle.wait = 1.0;
    Motion::Shuttle(shuttle)
}
