//! Where the sight view is seen from, and its longest sightline.

use bevy::prelude::{InRef, Res, ResMut, Resource, Vec3};
use bevy_egui::egui::{self, Color32, Stroke, Ui};
use parapet_runtime::level::{Kind, ObjectId};
use parapet_runtime::movement::start_near;

use crate::background::{TacticalViews, Viewer};
use crate::document::Document;
use crate::settings::{Floors, Settings};
use crate::tools::{Cursor, SurfacePoint};
use crate::viewport::Canvas;

/// What the sight view follows.
#[derive(Resource, Default)]
pub(in crate::shell) struct SightSource {
    /// The marker that was last selected, or `None` for the pointer. It outlasts the selection, so
    /// that a wall can be moved while the view stays.
    marker: Option<ObjectId>,
    crouched: bool,
    selected: Option<ObjectId>,
    /// The point that a floor was last looked for under, and the revision then.
    looked_at: Option<(SurfacePoint, u64)>,
}

/// Where a marker is, if the level has one with this id.
fn marker_at(document: &Document, id: ObjectId) -> Option<Vec3> {
    let object = document.level().objects.get(&id)?;
    matches!(object.kind(), Kind::Marker(_)).then_some(object.placement.at)
}

pub(super) fn follow_source(
    document: Res<Document>,
    settings: Res<Settings>,
    cursor: Res<Cursor>,
    mut source: ResMut<SightSource>,
    mut views: ResMut<TacticalViews>,
) {
    if settings.overlays.floors != Some(Floors::Sight) {
        *source = SightSource::default();
        return;
    }
    let is_marker = |id: &ObjectId| marker_at(&document, *id).is_some();
    let selected = document.selection().first().map(|target| target.object);
    if std::mem::replace(&mut source.selected, selected) != selected {
        source.marker = selected.filter(is_marker).or(source.marker);
    }
    source.marker = source.marker.filter(is_marker);

    let pinned = source.marker.and_then(|id| marker_at(&document, id));
    let point = pinned.map(SurfacePoint::on_floor).or(cursor.point);
    let mut feet = views.viewer.map(|viewer| viewer.feet);
    if let Some(point) = point
        && source.looked_at != Some((point, document.revision()))
    {
        source.looked_at = Some((point, document.revision()));
        let floor = start_near(
            point.position,
            point.normal,
            document.profile(),
            document.world(),
        );
        feet = floor.or(pinned).or(feet);
    }
    let crouched = source.crouched;
    views.viewer = feet.map(|feet| Viewer { feet, crouched });
}

/// The legend's switches.
pub(super) fn show_switches(ui: &mut Ui, source: &mut SightSource, document: &Document) {
    ui.horizontal(|ui| {
        let marker = source
            .marker
            .and_then(|id| document.level().objects.get(&id));
        let Some(marker) = marker else {
            ui.label("From the pointer, or select a marker");
            return;
        };
        ui.label(format!("From {}", marker.name));
        if ui.small_button("Follow the pointer").clicked() {
            source.marker = None;
        }
    });
    ui.horizontal(|ui| {
        ui.selectable_value(&mut source.crouched, false, "Standing");
        ui.selectable_value(&mut source.crouched, true, "Crouched");
    });
}

pub(super) fn paint(
    InRef(canvas): InRef<Canvas>,
    settings: Res<Settings>,
    views: Res<TacticalViews>,
) {
    let is_shown = settings.overlays.floors == Some(Floors::Sight);
    let Some(([eye, end], viewer)) = views.sightline.zip(views.viewer).filter(|_| is_shown) else {
        return;
    };
    let feet = eye.with_y(viewer.feet.y);
    for stroke in [
        Stroke::new(4.0, Color32::from_black_alpha(170)),
        Stroke::new(1.5, Color32::WHITE),
    ] {
        canvas.line(feet, eye, stroke);
        canvas.line(eye, end, stroke);
    }
    canvas.dot(eye, 4.0, Color32::WHITE);
    let text = format!("Longest sightline, {:.0} m", eye.distance(end));
    canvas.label(eye.midpoint(end), egui::vec2(0.0, -14.0), &text);
}
