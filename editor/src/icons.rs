//! The icons, which are letters of the Phosphor font, and which one stands for each kind of thing.

pub(crate) use egui_phosphor::regular::*;
use parapet_runtime::level::{Kind, Marker, Motion, Object, Shape};

pub(crate) fn of_shape(shape: Shape) -> &'static str {
    match shape {
        Shape::Wedge => TRIANGLE,
        Shape::Ramp => TREND_UP,
        Shape::Stairs => STAIRS,
        Shape::Cylinder => CYLINDER,
        Shape::CurvedWall(_) => CIRCLE_NOTCH,
        Shape::Doorway(_) => DOOR,
        Shape::Window(..) => SQUARE_SPLIT_HORIZONTAL,
        Shape::Arch => BRIDGE,
        Shape::Prism => HEXAGON,
        Shape::Wall { .. } => WALL,
        Shape::Ladder => LADDER_SIMPLE,
        _ => CUBE,
    }
}

pub(crate) fn of_marker(marker: Marker) -> &'static str {
    match marker {
        Marker::Start => PERSON,
        Marker::Checkpoint { .. } => FLAG_PENNANT,
        Marker::Finish { .. } => FLAG_CHECKERED,
        Marker::Hazard { .. } => FIRE,
        Marker::Light { .. } => LIGHTBULB,
        Marker::Threat => CROSSHAIR,
        Marker::Hint { .. } => CHAT_TEXT,
        Marker::Sign => SIGNPOST,
        Marker::Image { .. } => IMAGE,
        Marker::JumpPad { .. } => ROCKET_LAUNCH,
        Marker::Zipline { .. } => CABLE_CAR,
        Marker::Objective => FLAG_BANNER,
        _ => MAP_PIN,
    }
}

pub(crate) fn of_object(object: &Object) -> &'static str {
    match (object.kind(), object.motion) {
        (Kind::Marker(marker), _) => of_marker(*marker),
        (Kind::Entity { size: Some(_), .. }, _) => BOUNDING_BOX,
        (Kind::Entity { .. }, _) => PUZZLE_PIECE,
        (_, Motion::Shuttle(_)) => ELEVATOR,
        (_, Motion::Prop(_)) => BARBELL,
        (Kind::Block(block), _) if block.room().is_some() => HOUSE_LINE,
        (Kind::Block(block), _) if block.is_cut() => SUBTRACT_SQUARE,
        (Kind::Block(block), _) => of_shape(block.shape),
        _ if object.unread_import().is_some() => FILE_X,
        _ if object.prefab().is_some() => STACK,
        _ => PACKAGE,
    }
}
