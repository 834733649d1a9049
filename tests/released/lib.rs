//! The examples as they were released, byte for byte. If one stops compiling, a change has broken
//! the released API: mend that, with a deprecated alias if need be, and never these files.

#[rustfmt::skip]
mod custom_panel;
#[rustfmt::skip]
mod game;
#[rustfmt::skip]
mod glide;

/// Auto traits are API too, and a new field can take them away unseen.
const _: () = {
    use std::panic::{RefUnwindSafe, UnwindSafe};

    use parapet_runtime::{level, movement, net, profile, world};

    const fn is_plain_data<T: Send + Sync + UnwindSafe + RefUnwindSafe>() {}

    is_plain_data::<level::Level>();
    is_plain_data::<movement::State>();
    is_plain_data::<net::Arena>();
    is_plain_data::<profile::Profile>();
    is_plain_data::<world::World>();
};
