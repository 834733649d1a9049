//! Copy and paste. The clipboard gets the text of a level file, so it works between editors and with a text editor.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::Vec3;
use parapet_runtime::level::{Kind, Level};
use parapet_runtime::plugin::meshes::pictures::Pictures;

use super::Model;
use crate::tools::Stamp;

/// Imports are named from the top of the disk, which every level shares.
fn place() -> PathBuf {
    std::path::absolute("/the clipboard").unwrap_or_default()
}

impl Model<'_> {
    pub fn copy(&mut self) {
        let level = self.document.copied();
        let text = level.to_toml(&place()).unwrap_or_default();
        self.clipboard
            .iter_mut()
            .for_each(|clipboard| clipboard.set_text(&text));
        self.session.copied = Some((text, level));
    }

    /// Pastes onto a point with a normal, or else where the things were copied from.
    pub fn paste(&mut self, spot: Option<(Vec3, Vec3)>) {
        let text = self
            .clipboard
            .as_mut()
            .and_then(|clipboard| clipboard.get_text());
        let own = self
            .session
            .copied
            .as_ref()
            .filter(|(copied, _)| text.as_ref().is_none_or(|text| text == copied));
        let level = match own.map(|(_, level)| level.clone()) {
            Some(level) => Some(level),
            None => text.and_then(|text| self.read_pasted(&text)),
        };
        match level.filter(|level| !level.objects.is_empty()) {
            Some(level) => {
                let models = level
                    .objects
                    .values()
                    .filter(|it| matches!(it.kind(), Kind::Import(_)))
                    .map(|it| it.model());
                let known = |model: &&Arc<_>| {
                    self.document
                        .imports()
                        .any(|(.., known)| Arc::ptr_eq(known, model))
                };
                let pictures = Pictures::decode(models.filter(|it| !known(it)), |_| {}, |_, _| {});
                self.pictures.extend(pictures);
                self.imports.watch_too(&level);
                Stamp::new(level, &self.document).put(&mut self.document, spot, self.settings.snap);
            }
            None if self.session.notice.is_empty() => {
                self.session.notice = "There is nothing to paste.".into()
            }
            None => {}
        }
    }

    fn read_pasted(&mut self, text: &str) -> Option<Level> {
        let read = Level::read(&place().to_string_lossy(), text);
        let loaded = read
            .map_err(|error| {
                self.session.notice =
                    format!("The clipboard holds no part of a level: {}", error.cause)
            })
            .ok()?;
        self.loading.warnings.extend(loaded.warnings);
        Some(loaded.level)
    }
}
