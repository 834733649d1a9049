//! Running a system on the spot. Panels, tools and actions are all such systems, so each borrows
//! only what it names.

use bevy::ecs::system::SystemInput;
use bevy::prelude::{IntoSystem, World, error};

/// Runs a system now, and keeps its `Local`s for the next time.
pub(crate) fn run<O, M>(world: &mut World, system: impl IntoSystem<(), O, M> + 'static) -> O
where
    O: Default + 'static,
{
    run_with(world, system, ())
}

/// Runs a system that takes an input. If it can't run, that is logged and it gives the default.
pub(crate) fn run_with<I, O, M>(
    world: &mut World,
    system: impl IntoSystem<I, O, M> + 'static,
    input: I::Inner<'_>,
) -> O
where
    I: SystemInput + 'static,
    O: Default + 'static,
{
    let output = world.run_system_cached_with(system, input);
    output.unwrap_or_else(|failure| {
        error!("{failure}");
        O::default()
    })
}
