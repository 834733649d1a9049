//! The submenu that lines things up and spaces them evenly.

use bevy::prelude::*;

use super::action::{NewAction, editing};
use super::menu::{ActionId, MenuBuilder};
use crate::document::{Document, Side};
use crate::notices::Notices;

const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];
const SIDES: [(Side, &str); 3] = [
    (Side::Min, "min"),
    (Side::Center, "centre"),
    (Side::Max, "max"),
];

/// The actions along one axis.
pub(crate) struct AlignActions {
    pub align: [(Side, ActionId); 3],
    pub distribute: ActionId,
}

/// Returns those of X, Y and Z.
pub(super) fn declare(menu: &mut MenuBuilder) -> [AlignActions; 3] {
    menu.submenu("Align and distribute", |menu| {
        [0, 1, 2].map(|axis| AlignActions {
            align: SIDES.map(|(side, name)| (side, menu.add(align(axis, side, name)))),
            distribute: menu.add(distribute(axis)),
        })
    })
}

fn align(axis: usize, side: Side, side_name: &str) -> NewAction {
    let system = move |mut document: ResMut<Document>, mut notices: ResMut<Notices>| {
        if !document.align(axis, side) {
            notices.show_remark("Select two things or more to align. A group counts as one.");
        }
    };
    let name = format!("Align {} {side_name}", AXIS_NAMES[axis]);
    editing(name, system).only_if(has_selected(2))
}

fn distribute(axis: usize) -> NewAction {
    let system = move |mut document: ResMut<Document>, mut notices: ResMut<Notices>| {
        if !document.distribute(axis) {
            notices
                .show_remark("Select three things or more to distribute. A group counts as one.");
        }
    };
    let name = format!("Distribute along {}", AXIS_NAMES[axis]);
    editing(name, system).only_if(has_selected(3))
}

/// It is asked on every frame, so it doesn't look for groups.
fn has_selected(count: usize) -> impl Fn(&Document) -> bool {
    move |document| document.selection().len() >= count && document.can_change()
}
