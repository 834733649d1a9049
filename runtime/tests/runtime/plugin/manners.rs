//! Sitting beside Bevy's own names and tools.

use std::any::TypeId;

use avian3d::prelude::*;
use bevy::prelude::*;
use parapet_runtime::prelude::*;

/// A name that two of the preludes had would not compile.
#[test]
fn the_components_are_named_by_the_prelude_and_registered_for_reflection() {
    let app = super::app(60.0);
    let registry = app.world().resource::<AppTypeRegistry>().read();
    for component in [
        TypeId::of::<Character>(),
        TypeId::of::<PlayerControls>(),
        TypeId::of::<FollowCamera>(),
        TypeId::of::<LevelObject>(),
        TypeId::of::<LevelMarker>(),
        TypeId::of::<LevelProp>(),
        TypeId::of::<ProfileSource>(),
        TypeId::of::<SurfaceTags>(),
        TypeId::of::<RigidBody>(),
    ] {
        assert!(
            registry
                .get_type_data::<ReflectComponent>(component)
                .is_some()
        );
    }
    for part in [
        TypeId::of::<MoveButton>(),
        TypeId::of::<MoveInput>(),
        TypeId::of::<MoveMode>(),
        TypeId::of::<MoveState>(),
        TypeId::of::<Marker>(),
        TypeId::of::<ObjectId>(),
    ] {
        assert!(registry.contains(part));
    }
}

#[test]
fn an_inspector_reaches_into_a_character() {
    let mut character = Character::default();
    *character.path_mut::<f32>("state.position.y").unwrap() = 3.0;
    assert_eq!(character.state.position, Vec3::Y * 3.0);
}
