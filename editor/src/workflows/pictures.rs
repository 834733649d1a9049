//! Taking in pictures, to paint with or to trace, on request or because their files have changed.

use std::path::PathBuf;

use bevy::prelude::*;
use parapet_runtime::level::{Object, Paint};
use parapet_runtime::plugin::meshes::pictures::Pictures;

use super::clipboard::Copied;
use super::importing::forget_warnings;
use super::reloading::{STILL_SHOWN, not_reloaded};
use crate::document::{Document, ImportWatcher, Loading, PictureUse, ReadPicture};
use crate::notices::Notices;
use crate::settings::Settings;
use crate::tools::{self, Cursor, HeldPaint, Stamp, SurfacePoint, Toolbox};
use crate::viewport::Orbit;

/// How wide a new sketch is, in metres: about the plan of a small map.
const SKETCH_WIDTH: f32 = 20.0;

/// Uses a picture as the level has it already, or else reads it in the background.
pub(crate) fn fetch(
    (In(path), In(wanted_for)): (In<PathBuf>, In<PictureUse>),
    mut commands: Commands,
    document: Res<Document>,
    mut imports: ResMut<ImportWatcher>,
) {
    match document.picture_of(&path) {
        Some(paint) => deliver(&mut commands, paint.clone(), wanted_for),
        None => imports.ask_for_picture(&path, wanted_for),
    }
}

fn deliver(commands: &mut Commands, paint: Paint, wanted_for: PictureUse) {
    match wanted_for {
        PictureUse::Hold => commands.run_system_cached_with(hold, Some(paint)),
        PictureUse::PaintSelection => {
            commands.run_system_cached_with(hold, Some(paint));
            commands.run_system_cached(paint_selection);
        }
        PictureUse::Sketch => commands.run_system_cached_with(add_sketch, paint),
    }
}

/// Takes up the paint tool with a material or, given `None`, to take paint off.
pub(crate) fn hold(
    In(paint): In<Option<Paint>>,
    mut held: ResMut<HeldPaint>,
    mut toolbox: ResMut<Toolbox>,
) {
    held.choose(paint);
    toolbox.take_up(&tools::PAINT);
}

pub(crate) fn paint_selection(held: Res<HeldPaint>, mut document: ResMut<Document>) {
    document.paint_selection(held.paint().as_ref());
}

/// It lies on the floor that the mouse is on, or else on the grid.
fn add_sketch(
    In(picture): In<Paint>,
    cursor: Res<Cursor>,
    settings: Res<Settings>,
    orbit: Res<Orbit>,
    mut document: ResMut<Document>,
    mut toolbox: ResMut<Toolbox>,
) {
    let name = picture.material().name.clone();
    let sketch = Object::sketch(name, picture, SKETCH_WIDTH);
    let pointed = cursor.point_or_middle(&document);
    let on_floor = pointed.filter(|point| document.profile().body.is_floor(point.normal.y));
    let position = on_floor.map_or(orbit.focus.with_y(0.0), |point| point.position);
    let floor = SurfacePoint::on_floor(position);
    Stamp::of(sketch, &document).put(&mut document, Some(floor), settings.snap);
    toolbox.put_down();
}

pub(super) fn take_read_pictures(mut commands: Commands, mut imports: ResMut<ImportWatcher>) {
    while let Some(picture) = imports.take_picture() {
        commands.run_system_cached_with(take_in, picture);
    }
}

fn take_in(
    In(read): In<ReadPicture>,
    mut commands: Commands,
    mut document: ResMut<Document>,
    mut loading: ResMut<Loading>,
    mut pictures: ResMut<Pictures>,
    mut held: ResMut<HeldPaint>,
    mut copied: ResMut<Copied>,
    mut notices: ResMut<Notices>,
) {
    let path = read.path;
    let (paint, decoded) = match read.outcome {
        Ok(read) => read,
        Err(error) if read.wanted_for.is_some() => return notices.show_error(error),
        Err(mut error) => {
            // One that was missing all along has its warning already.
            if document.picture_of(&path).is_some() {
                forget_warnings(&mut loading, &path);
                error.cause += &format!(". {STILL_SHOWN}");
                loading.warnings.push(error);
                notices.show_remark(not_reloaded(&path));
            }
            return;
        }
    };
    forget_warnings(&mut loading, &path);
    pictures.extend(decoded);
    let is_used = document.reload_picture(&paint);
    // What is held or copied must not bring the old picture back.
    held.reload(&paint);
    if is_used {
        *copied = Copied::default();
    }
    if let Some(wanted_for) = read.wanted_for {
        deliver(&mut commands, paint, wanted_for);
    } else if is_used {
        notices.show_remark(format!("Reloaded {}", path.display()));
    }
}
