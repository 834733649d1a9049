//! A block that is being drawn, as the document previews it.

use bevy::prelude::*;
use parapet_runtime::level::{NodeId, Object, ObjectId, Purpose};
use parapet_runtime::world::World;

use crate::document::{BOTTOM_FACE, Document, RoomPlan, Target, at_height};
use crate::tools::context::ToolContext;

/// A surface within this many metres of a room's floor is level with it.
const LEVEL_WITH_FLOOR: f32 = 0.005;

#[derive(Default)]
pub(super) struct Draft {
    shown: Option<Object>,
    /// Its id, while the document has it.
    pub id: Option<ObjectId>,
}

impl Draft {
    /// Whether something else has made an edit, and with that has kept the block as it was.
    pub fn is_overtaken(&self, document: &Document) -> bool {
        self.id.is_some() && !document.is_previewing()
    }

    /// Previews an object, or with `None` takes the preview back.
    pub fn show(&mut self, context: &mut ToolContext, object: Option<Object>) {
        if self.shown == object {
            return;
        }
        self.shown.clone_from(&object);
        match object {
            Some(mut object) => {
                use_the_ground(&mut object, &context.document, context.magnet.world());
                let document = &mut context.document;
                document.preview("drawing", |edit| edit.insert_selected(object));
            }
            None => context.document.cancel(),
        }
        let document = &context.document;
        let selected = document.selected().filter(|_| document.is_previewing());
        self.id = selected.map(|target| target.object);
    }
}

/// Leaves out the floor of a room that stands wholly on other ground, since two floors in one plane
/// flicker. Rooms share their slabs by themselves.
pub(super) fn use_the_ground(object: &mut Object, document: &Document, world: &World) {
    let (Some(plan), Some(mut block)) = (RoomPlan::of(object), object.as_block().copied()) else {
        return;
    };
    let is_ground = |node: NodeId| Target::from(node).room(document.level()).is_none();
    let is_supported = plan.sample_points().all(|point| {
        let origin = at_height(point, plan.floor + LEVEL_WITH_FLOOR);
        let hit = world.pick_among(origin, Vec3::NEG_Y, is_ground);
        hit.is_some_and(|hit| hit.distance <= 2.0 * LEVEL_WITH_FLOOR)
    });
    if is_supported && let Purpose::Room(room) = &mut block.purpose {
        room.open[BOTTOM_FACE] = true;
        object.set_block(block);
    }
}
