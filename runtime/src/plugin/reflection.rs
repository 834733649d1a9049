//! `Reflect` for the types in the plugin's components. It is here so that their own modules know
//! nothing of Bevy.

use bevy::prelude::{ReflectDefault, Vec2, Vec3};
use bevy::reflect::{impl_reflect, impl_reflect_opaque};

use crate::level::{Marker, ObjectId, TagSwitches};
use crate::movement::{Button, Buttons, Input, Mode, Posture, State};

impl_reflect_opaque!((in parapet_runtime::level) Marker(Clone, Debug, PartialEq));
impl_reflect_opaque!((in parapet_runtime::level) ObjectId(Clone, Debug, PartialEq, Hash));
impl_reflect_opaque!((in parapet_runtime::level) TagSwitches(Clone, Debug, PartialEq, Default));
impl_reflect_opaque!((in parapet_runtime::movement) Button(Clone, Debug, PartialEq, Hash));
impl_reflect_opaque!((in parapet_runtime::movement) Buttons(Clone, Debug, PartialEq, Default));
impl_reflect_opaque!((in parapet_runtime::movement) Mode(Clone, Debug, PartialEq, Default));
impl_reflect_opaque!((in parapet_runtime::movement) Posture(Clone, Debug, PartialEq));

impl_reflect!(
    #[reflect(Clone, Debug, PartialEq, Default)]
    #[type_path = "parapet_runtime::movement"]
    struct Input {
        movement: Vec2,
        yaw: f32,
        pitch: f32,
        held: Buttons,
        steers_in_air: bool,
    }
);

// Only the public fields show.
impl_reflect!(
    #[reflect(Clone, Debug, PartialEq, Default)]
    #[type_path = "parapet_runtime::movement"]
    struct State {
        tick: u64,
        position: Vec3,
        velocity: Vec3,
        facing: f32,
        crouched: bool,
        mode: Mode,
        dash_cooldown: f32,
        bounce_cooldown: f32,
        double_jump_spent: bool,
        air_dash_spent: bool,
    }
);
