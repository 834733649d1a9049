//! Copy and paste. The clipboard gets the text of a level file, so it works between editors, and
//! with a text editor.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiClipboard;
use parapet_runtime::level::{Level, Model};
use parapet_runtime::plugin::meshes::pictures::Pictures;

use crate::document::{Document, ImportWatcher, Loading, Scope};
use crate::notices::Notices;
use crate::settings::Settings;
use crate::tools::{Stamp, SurfacePoint};

/// What this editor last copied. Pasting it needs no import to be read again.
#[derive(Resource, Default)]
pub(crate) struct Copied {
    text: String,
    level: Option<Level>,
    /// The generation of the document, and the file within it.
    source: (u64, Scope),
}

/// The file that the clipboard's text pretends to be. Imports are named relative to it, so it is
/// at the top of the disk, which every level shares.
fn clipboard_path() -> PathBuf {
    std::path::absolute("/the clipboard").unwrap_or_default()
}

pub(crate) fn copy(
    document: Res<Document>,
    mut copied: ResMut<Copied>,
    clipboard: Option<ResMut<EguiClipboard>>,
) {
    let level = document.copied();
    copied.text = level.to_toml(&clipboard_path()).unwrap_or_default();
    copied.level = Some(level);
    copied.source = (document.generation(), document.scope().clone());
    if let Some(mut clipboard) = clipboard {
        clipboard.set_text(&copied.text);
    }
}

/// Pastes onto a surface, or else where the things were copied from.
pub(crate) fn paste(
    In(surface): In<Option<SurfacePoint>>,
    mut commands: Commands,
    copied: Res<Copied>,
    document: Res<Document>,
    clipboard: Option<ResMut<EguiClipboard>>,
    mut loading: ResMut<Loading>,
    mut notices: ResMut<Notices>,
) {
    let text = clipboard.and_then(|mut clipboard| clipboard.get_text());
    let is_own_text = text.as_ref().is_none_or(|text| *text == copied.text);
    let is_from_here =
        is_own_text && copied.source == (document.generation(), document.scope().clone());
    let mut level = match (text, &copied.level) {
        (Some(text), Some(own)) if text == copied.text => own.clone(),
        // The system has no clipboard.
        (None, own) => own.clone().unwrap_or_default(),
        (Some(text), _) => match Level::read(&clipboard_path().to_string_lossy(), &text) {
            Ok(loaded) => {
                loading.warnings.extend(loaded.warnings);
                loaded.level
            }
            Err(error) => {
                let cause = error.cause;
                notices.show_remark(format!("The clipboard holds no part of a level: {cause}"));
                return;
            }
        },
    };
    if !is_from_here {
        drop_outward_links(&mut level);
    }
    if level.objects.is_empty() {
        notices.show_remark("There is nothing to paste.");
    } else {
        commands.run_system_cached_with(put_pasted, (level, surface));
    }
}

/// In another file, the id of what was not copied belongs to something else.
fn drop_outward_links(level: &mut Level) {
    let definitions = level.definitions().clone();
    let copied: HashSet<u32> = level.objects.keys().map(|id| id.number()).collect();
    let inward = |link: &[u32]| copied.contains(&link[0]).then(|| link.to_vec());
    for object in level.objects.values_mut() {
        object.change_links(&definitions, &inward);
    }
}

fn put_pasted(
    (In(level), In(surface)): (In<Level>, In<Option<SurfacePoint>>),
    imports: Res<ImportWatcher>,
    settings: Res<Settings>,
    mut document: ResMut<Document>,
    mut pictures: ResMut<Pictures>,
) {
    let new_models = level
        .objects
        .values()
        .filter(|object| object.as_import().is_some())
        .map(|object| object.model())
        .filter(|model| !is_in_use(model, &document));
    pictures.extend(Pictures::decode(new_models, |_| {}, |_, _| {}));
    imports.watch_too(&level);
    Stamp::new(level, &document).put(&mut document, surface, settings.snap);
}

fn is_in_use(model: &Arc<Model>, document: &Document) -> bool {
    let mut imports = document.imports();
    imports.any(|(_, _, used)| Arc::ptr_eq(used, model))
}
