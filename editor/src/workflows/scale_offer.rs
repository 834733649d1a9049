//! Offering a scale for a model that seems not to be in metres.

use bevy::prelude::*;
use parapet_runtime::level::ObjectId;
use parapet_survey::problems::{Unit, likely_units};

use crate::document::{Document, Loading, is_pivot, round_off};
use crate::viewport::{Orbit, Viewport};

/// The offer that the user has yet to answer.
#[derive(Resource, Default)]
pub(crate) struct PendingScaleOffer(pub Option<ScaleOffer>);

/// An import whose size looks wrong.
pub(crate) struct ScaleOffer {
    pub object: ObjectId,
    /// In the file's own units.
    pub size: Vec3,
    /// The units that the file may be in.
    pub units: Vec<Unit>,
}

impl ScaleOffer {
    /// With no other unit to suggest, there is no offer.
    pub(super) fn new(object: ObjectId, size: Vec3, units: Vec<Unit>) -> Option<Self> {
        (!units.is_empty()).then_some(Self {
            object,
            size,
            units,
        })
    }
}

/// Makes an offer for a model that has just been opened as a level, if it seems to need one.
pub(crate) fn check_opened_model(
    document: Res<Document>,
    loading: Res<Loading>,
    mut offer: ResMut<PendingScaleOffer>,
) {
    offer.0 = None;
    let is_model = loading.source.is_some() && document.path().is_none();
    if is_model
        && let Some((&id, object)) = document.level().objects.first_key_value()
        && object.placement.scale == Vec3::ONE
    {
        let size = document.bounds_of(id.into()).size();
        offer.0 = ScaleOffer::new(id, size, likely_units(object, size));
    }
}

/// Gives an import a scale, about its origin unless that lies outside it.
pub(crate) fn accept(
    (In(id), In(scale)): (In<ObjectId>, In<f32>),
    viewport: Res<Viewport>,
    mut document: ResMut<Document>,
    mut orbit: ResMut<Orbit>,
) {
    let Some(object) = document.level().objects.get(&id) else {
        return;
    };
    let mut placement = object.placement;
    let bounds = document.bounds_of(id.into());
    let is_whole_level = document.level().objects.len() == 1;
    let pivot = if is_whole_level || is_pivot(placement.at, bounds) {
        placement.at
    } else {
        bounds.center().with_y(bounds.min.y)
    };
    placement.at = round_off(pivot.lerp(placement.at, scale / placement.scale.y));
    placement.scale = Vec3::splat(scale);
    document.apply("scaling", |edit| {
        if let Some(object) = edit.object(id) {
            object.placement = placement;
        }
    });
    if is_whole_level {
        orbit.frame_level(document.world(), viewport.aspect());
    }
}
