//! A game's components as the classes of its levels.

mod attributes;
mod fill;
mod schema;

use std::path::PathBuf;

pub use attributes::{About, LinkTo, ShownAs};
use bevy::prelude::*;
use bevy::reflect::{GetTypeRegistration, Typed};
pub(super) use fill::fill_components;

use crate::file::{FileError, same_name};
use crate::level::{Class, Definitions};

/// Registers components as classes that a designer can place.
pub trait LevelClassApp {
    /// Makes a component the class `name`. Each object of that class gets the component: its
    /// `Default`, with the fields that the level sets.
    ///
    /// The component is a struct with named fields, or with none. A designer can set those of type
    /// `bool`, any integer, `f32`, `f64`, `String`, `PathBuf`, `Vec3`, `Color`, an enum without
    /// data, and `Entity` or `Option<Entity>`, which is a link. Other fields are left alone.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use parapet_runtime::prelude::*;
    /// #[derive(Component, Reflect, Default)]
    /// #[reflect(@About("Walks from waypoint to waypoint."))]
    /// struct Enemy {
    ///     #[reflect(@0..=500)]
    ///     health: u32,
    ///     #[reflect(@LinkTo("waypoint"))]
    ///     patrol: Option<Entity>,
    /// }
    ///
    /// App::new().register_level_class::<Enemy>("enemy");
    /// ```
    fn register_level_class<C>(&mut self, name: &str) -> &mut Self
    where
        C: Component + Reflect + Default + Typed + GetTypeRegistration;

    /// Writes the definitions of all classes to a `.game.toml` at startup, for the editor to read.
    /// A file that has them already is left untouched. A failure is logged.
    fn write_level_classes(&mut self, path: impl Into<PathBuf>) -> &mut Self;
}

/// The classes that a game has registered.
#[derive(Resource, Default)]
pub struct LevelClasses(Vec<Registered>);

struct Registered {
    class: Class,
    /// Gives an entity the component, after a function has filled it in.
    insert: fn(&mut EntityCommands, &dyn Fn(&mut dyn PartialReflect)),
    remove: fn(&mut EntityCommands),
}

/// The box of an entity that is a volume. It stands on the entity's origin, and has no collider.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct LevelVolume {
    /// In metres.
    pub size: Vec3,
}

impl LevelClassApp for App {
    fn register_level_class<C>(&mut self, name: &str) -> &mut Self
    where
        C: Component + Reflect + Default + Typed + GetTypeRegistration,
    {
        // `bevy_skein` needs both of these to insert what an export holds.
        self.register_type::<C>()
            .register_type_data::<C, ReflectComponent>()
            .register_type_data::<C, ReflectDefault>();
        let mut classes = self.world_mut().get_resource_or_init::<LevelClasses>();
        classes.0.retain(|it| !same_name(&it.class.name, name));
        classes.0.push(Registered {
            class: schema::class_of(name, C::type_info(), &C::default()),
            insert: |entity, fill| {
                let mut component = C::default();
                fill(&mut component);
                entity.try_insert(component);
            },
            remove: |entity| {
                entity.try_remove::<C>();
            },
        });
        self
    }

    fn write_level_classes(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        let path: PathBuf = path.into();
        let write = move |classes: Res<LevelClasses>| {
            if let Err(error) = classes.write(&path) {
                error!("{error}");
            }
        };
        self.init_resource::<LevelClasses>()
            .add_systems(PreStartup, write)
    }
}

impl LevelClasses {
    /// The text of a `.game.toml` that defines them.
    pub fn to_toml(&self) -> String {
        let classes = self.0.iter().map(|it| it.class.clone()).collect();
        let definitions = Definitions { classes }.to_toml();
        format!("# The game writes this file, so change its components instead.\n{definitions}")
    }

    fn write(&self, path: &std::path::Path) -> Result<(), FileError> {
        let text = self.to_toml();
        if std::fs::read_to_string(path).is_ok_and(|old| old == text) {
            return Ok(());
        }
        std::fs::write(path, &text).map_err(|error| FileError::new(path.display(), error))?;
        // A link to a class that was never registered shows only now.
        Definitions::from_toml(path, &text).map(drop)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|it| same_name(&it.class.name, name))
    }
}

impl LevelVolume {
    /// Whether a point of the world is inside it. `transform` is that of its entity.
    pub fn contains(&self, transform: &Transform, point: Vec3) -> bool {
        let local = transform.compute_affine().inverse().transform_point3(point);
        let from_middle = local - Vec3::Y * self.size.y / 2.0;
        from_middle.abs().cmple(self.size / 2.0).all()
    }
}
