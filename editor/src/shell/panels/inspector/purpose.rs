//! Whether blocks are solids, rooms or cuts, and what goes with that. It serves one block or many.

use std::mem::discriminant;

use bevy_egui::egui::{self, Ui};
use parapet_runtime::level::{Block, Object, Purpose, Room, limits};
use parapet_runtime::profile::Profile;

use super::rows::LENGTH_STEP;
use crate::document::{Document, replace_block};
use crate::text::sentence;
use crate::tools::wall_thickness;
use crate::widgets::fields::{FIELD_HEIGHT, number, row};

/// The indices in [`Block::FACES`] in two rows: the low side of each axis over its high side.
const FACE_ROWS: [[usize; 3]; 2] = [[0, 2, 4], [1, 3, 5]];

/// What the designer has asked for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Change {
    Purpose(Purpose),
    Walls(f32),
    Open { face: usize, is_open: bool },
    Uncut(bool),
    Height(f32),
}

impl Change {
    /// What the Edit menu calls it. A preview replaces only one of the same name.
    fn name(self) -> &'static str {
        match self {
            Self::Purpose(_) => "changing what blocks are",
            Self::Walls(_) => "changing walls",
            Self::Open { .. } => "opening or closing a face",
            Self::Uncut(_) => "sparing blocks from cuts",
            Self::Height(_) => "changing heights",
        }
    }

    /// Makes the change to an object, if it is an unlocked block that it means something for.
    pub fn apply(self, object: &mut Object) {
        let Some(old) = object.as_block().copied().filter(|_| !object.locked) else {
            return;
        };
        let mut block = old;
        match (self, &mut block.purpose) {
            (Self::Purpose(Purpose::Room(_)), Purpose::Room(_)) => {}
            (Self::Purpose(Purpose::Room(_)), _) if !old.shape.can_be_room() => {}
            (Self::Purpose(wanted), purpose) => *purpose = wanted,
            (Self::Walls(walls), Purpose::Room(room)) => room.walls = walls,
            (Self::Open { face, is_open }, Purpose::Room(room)) => room.open[face] = is_open,
            (Self::Uncut(uncut), _) => block.uncut = uncut,
            (Self::Height(height), _) => block.size.y = height,
            _ => {}
        }
        replace_block(object, block);
    }
}

/// A number that differs among the blocks shows as the first one's.
pub(super) fn show(ui: &mut Ui, blocks: &[Block], profile: &Profile) -> Option<Change> {
    let mut change = row(ui, "Is a", |ui| show_purposes(ui, blocks, profile));
    let rooms: Vec<Room> = blocks.iter().filter_map(Block::room).collect();
    if let Some(first) = rooms.first() {
        let mut walls = first.walls;
        number(
            ui,
            "Walls",
            &mut walls,
            limits::THICKNESS,
            LENGTH_STEP,
            " m",
        );
        if walls != first.walls {
            change = Some(Change::Walls(walls));
        }
        change = show_open_faces(ui, &rooms).or(change);
    }
    if !blocks.iter().all(Block::is_cut) {
        change = row(ui, "", |ui| show_uncut(ui, blocks)).or(change);
    }
    change
}

/// The same for all the selected blocks, with their height.
pub(super) fn show_for_selection(ui: &mut Ui, document: &mut Document) {
    let mut blocks = Vec::new();
    for target in document.selection() {
        let object = document.level().objects.get(&target.object);
        let unlocked = object.filter(|object| !object.locked);
        blocks.extend(unlocked.and_then(Object::as_block));
    }
    let Some(first) = blocks.first().map(|block: &Block| block.size.y) else {
        return;
    };
    let mut height = first;
    number(ui, "Height", &mut height, limits::SIZE, LENGTH_STEP, " m");
    let of_height = (height != first).then_some(Change::Height(height));
    if let Some(change) = show(ui, &blocks, document.profile()).or(of_height) {
        document.preview(change.name(), |edit| {
            edit.each_object(|object| change.apply(object));
        });
    }
}

fn show_purposes(ui: &mut Ui, blocks: &[Block], profile: &Profile) -> Option<Change> {
    let room = Purpose::Room(Room::new(wall_thickness(profile)));
    let choices = [
        (Purpose::Solid, "Solid", "Its shape is matter."),
        (room, "Room", "Its shape is the space inside walls."),
        (
            Purpose::Cut,
            "Cut",
            "Its shape is taken out of other blocks.",
        ),
    ];
    let can_be_room = blocks.iter().any(|block| block.shape.can_be_room());
    let mut change = None;
    for (purpose, label, tip) in choices {
        let has_it = |block: &Block| discriminant(&block.purpose) == discriminant(&purpose);
        let button = egui::Button::new(label).selected(blocks.iter().all(has_it));
        let response = ui
            .add_enabled(purpose != room || can_be_room, button)
            .on_hover_text(tip)
            .on_disabled_hover_text("Only a box, a cylinder, a prism or a wall can be a room.");
        if response.clicked() {
            change = Some(Change::Purpose(purpose));
        }
    }
    change
}

fn show_open_faces(ui: &mut Ui, rooms: &[Room]) -> Option<Change> {
    let mut change = None;
    for (label, faces) in ["Open", ""].into_iter().zip(FACE_ROWS) {
        row(ui, label, |ui| {
            ui.set_min_height(FIELD_HEIGHT);
            let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
            ui.spacing_mut().button_padding = egui::Vec2::splat(2.0);
            for face in faces {
                let was_open = rooms.iter().all(|room| room.open[face]);
                let button = egui::Button::new(sentence(Block::FACES[face])).selected(was_open);
                let response = ui.add_sized([width, FIELD_HEIGHT], button);
                if response.on_hover_text("Leaves this face out.").clicked() {
                    let is_open = !was_open;
                    change = Some(Change::Open { face, is_open });
                }
            }
        });
    }
    change
}

fn show_uncut(ui: &mut Ui, blocks: &[Block]) -> Option<Change> {
    let mut uncut = blocks.iter().all(|block| block.uncut);
    let is_mixed = !uncut && blocks.iter().any(|block| block.uncut);
    let checkbox = egui::Checkbox::new(&mut uncut, "Uncut").indeterminate(is_mixed);
    let tip = "Cuts and other rooms leave it whole, like a pane in its window.";
    let is_changed = ui.add(checkbox).on_hover_text(tip).changed();
    is_changed.then_some(Change::Uncut(uncut))
}

#[cfg(test)]
mod tests {
    use bevy::prelude::Vec3;
    use parapet_runtime::level::Shape;

    use super::*;

    fn changed(name: &str, shape: Shape, changes: &[Change]) -> Object {
        let mut object = Object::block(name, Block::new(shape, Vec3::ONE));
        for change in changes {
            change.apply(&mut object);
        }
        object
    }

    #[test]
    fn a_block_becomes_a_room_only_if_it_can_and_a_room_keeps_its_own_walls() {
        let room = Change::Purpose(Purpose::Room(Room::new(0.3)));
        let hall = changed("Box", Shape::Box, &[room, Change::Walls(0.5), room]);
        assert_eq!(hall.as_block().unwrap().room(), Some(Room::new(0.5)));
        assert_eq!(hall.name, "Room");
        assert_eq!(changed("Hall", Shape::Box, &[room]).name, "Hall");
        let ramp = changed("Ramp", Shape::Ramp, &[room, Change::Walls(0.5)]);
        assert_eq!(ramp.as_block().unwrap().purpose, Purpose::Solid);
    }
}
