//! What a surface's tags rule out, whatever its geometry allows.

use super::Refusal;
use crate::level::{Tag, Tags};
use crate::world::World;

/// Checks that a surface doesn't have a forbidding tag.
pub(super) fn check_untagged(tags: Tags, tag: Tag) -> Result<(), Refusal> {
    if tags.has(tag) {
        return Err(Refusal::Tagged(tag));
    }
    Ok(())
}

/// What forbids running on a surface with these tags.
pub(super) fn wall_run_refusal(world: &World, tags: Tags) -> Option<Refusal> {
    if tags.has(Tag::NoWallRun) {
        return Some(Refusal::Tagged(Tag::NoWallRun));
    }
    let is_left_out = world.is_wall_run_opt_in() && !tags.has(Tag::WallRunnable);
    is_left_out.then_some(Refusal::NotOptedIn)
}
