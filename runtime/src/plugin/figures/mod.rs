//! Characters as the rigged models that their profiles name.
//!
//! 1. `models` loads each file once, and `rig` measures it and its clips.
//! 2. `casting` gives each posture a clip: the one that is named, a guess, or a stand-in.
//! 3. `playback` fades between those, and paces each to the feet.
//! 4. `arms` puts the hands on what they hold, where a stand-in doesn't.

mod arms;
mod casting;
mod hands;
mod models;
mod playback;
mod rig;

use std::sync::Arc;

use bevy::app::AnimationSystems;
use bevy::prelude::*;
pub use casting::{Cast, Casting};
pub use hands::{MOST_AIM_TURN, hand_over_hand, hands_of, middle_joint, turn_to_aim};

use super::{Character, FollowCamera, ParapetSystems};
use crate::file::FileError;
use crate::movement::Posture;
use crate::profile::{Figure, Profile};

/// Draws each [`Character`] whose profile has a [`Figure`], and the other players on its server.
///
/// It needs Bevy's glTF and animation plugins, which `DefaultPlugins` has.
#[derive(Debug, Clone, Copy, Default)]
pub struct FiguresPlugin;

/// Shows a rigged model as a child of its entity, with the feet at its origin.
///
/// The plugin gives one to each character and keeps it current. For anything else, such as a
/// ghost, insert one and set its posture on each frame.
#[derive(Component, Debug, Clone)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct RiggedFigure {
    /// The model and its clips.
    pub figure: Arc<Figure>,
    /// The body's height when standing, in metres.
    pub height: f32,
    /// What it is doing.
    pub posture: Posture,
    /// The unit direction that it aims in, when it peeks or its posture says so. With `None` that is straight ahead.
    pub aim: Option<Vec3>,
    /// Shows it as it would be after this many seconds in its posture, and not in motion.
    pub frozen_at: Option<f32>,
    status: Status,
}

#[derive(Debug, Clone)]
enum Status {
    Loading,
    Failed,
    Shown(Arc<Casting>),
}

/// A figure's model can't be loaded, or lacks a clip that its profile names. It is logged too.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FigureFailed {
    /// The file and the cause.
    pub error: FileError,
}

/// In `PostUpdate`: the systems that bring each model up to date with its [`RiggedFigure`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FigureSystems;

impl RiggedFigure {
    /// The figure of a profile, if it has one.
    pub fn of(profile: &Profile, posture: Posture) -> Option<Self> {
        Some(Self {
            figure: profile.figure.clone()?,
            height: profile.body.height,
            posture,
            aim: None,
            frozen_at: None,
            status: Status::Loading,
        })
    }

    /// Whether its model is still on its way.
    pub fn is_loading(&self) -> bool {
        matches!(self.status, Status::Loading)
    }

    /// Which clip serves which posture, once its model is there.
    #[doc(hidden)]
    pub fn casting(&self) -> Option<&Casting> {
        match &self.status {
            Status::Shown(casting) => Some(casting),
            _ => None,
        }
    }

    /// Brings an entity's figure into line with a profile and a posture, adding or removing it.
    #[doc(hidden)]
    pub fn follow(
        mut entity: EntityCommands,
        current: Option<&mut Self>,
        profile: &Profile,
        posture: Posture,
    ) {
        match (current, Self::of(profile, posture)) {
            (Some(current), Some(wanted)) => {
                current.figure = wanted.figure;
                current.height = wanted.height;
                current.posture = posture;
            }
            (None, Some(wanted)) => {
                entity.try_insert(wanted);
            }
            (Some(_), None) => {
                entity.try_remove::<Self>();
            }
            (None, None) => {}
        }
    }
}

impl Plugin for FiguresPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<models::Models>()
            .add_message::<FigureFailed>()
            .add_observer(models::connect);
        let systems = (
            follow_characters,
            models::load,
            models::sync,
            playback::play,
            hide_from_inside,
        );
        let before_animation = FigureSystems
            .after(ParapetSystems::Present)
            .before(AnimationSystems);
        let reach = arms::reach
            .after(AnimationSystems)
            .before(TransformSystems::Propagate);
        app.configure_sets(PostUpdate, before_animation)
            .add_systems(PostUpdate, (systems.chain().in_set(FigureSystems), reach));
    }
}

fn follow_characters(
    mut commands: Commands,
    time: Res<Time<Fixed>>,
    mut characters: Query<(Entity, &Character, Option<&mut RiggedFigure>)>,
) {
    for (entity, character, mut rigged) in &mut characters {
        let mut posture = Posture::from(&character.state_shown(&time));
        if let Some(rigged) = &mut rigged {
            rigged.aim = Some(character.input.look());
            posture.is_aiming = rigged.posture.is_aiming;
        }
        let entity = commands.entity(entity);
        RiggedFigure::follow(entity, rigged.as_deref_mut(), &character.profile, posture);
    }
}

/// A model would fill the view of a camera that is at its head.
fn hide_from_inside(
    cameras: Query<&FollowCamera>,
    characters: Query<&Character>,
    mut models: Query<(&ChildOf, &mut Visibility), With<models::Model>>,
) {
    for (parent, mut visibility) in &mut models {
        let Ok(character) = characters.get(parent.parent()) else {
            continue;
        };
        let mut own = cameras.iter().filter(|it| it.character == parent.parent());
        if own.any(|camera| camera.rig.is_inside_figure(&character.profile)) {
            visibility.set_if_neq(Visibility::Hidden);
        } else {
            visibility.set_if_neq(Visibility::Inherited);
        }
    }
}
