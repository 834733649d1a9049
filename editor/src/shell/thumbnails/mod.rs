//! Small pictures of materials, models and levels. They are made in the background, once they come
//! into view.

mod cache;
mod subject;

use std::collections::{HashMap, HashSet};

use bevy::prelude::{InRef, MessageWriter, ResMut, Resource};
use bevy_egui::egui::{self, Align2, ColorImage, FontId, TextureHandle, TextureOptions, Ui};
use parapet_survey::ProgressMonitor;
pub(super) use subject::Subject;

use crate::icons;
use crate::job::{Job, JobError};
use crate::widgets::theme;

/// A job makes at most this many, so that the first ones show early.
const BATCH: usize = 2;
/// In points.
pub(super) const ROUNDING: u8 = 4;

/// `None` stands for what can't be read.
type Made = Vec<(Subject, Option<ColorImage>)>;

#[derive(Resource, Default)]
pub(crate) struct Thumbnails {
    textures: HashMap<Subject, Option<TextureHandle>>,
    /// Those that have been made or begun since the files last changed.
    current: HashSet<Subject>,
    /// Those that have been painted in this frame and are not current.
    wanted: Vec<Subject>,
    job: Option<Job<Made>>,
    /// Those that the job is making, and whether any of them has been painted in this frame.
    in_hand: Vec<Subject>,
    is_awaited: bool,
}

impl Thumbnails {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Has those of files made again. Each shows as it is until then.
    pub(super) fn outdate_files(&mut self) {
        self.current.retain(|subject| !subject.is_file());
    }

    /// Fills a rectangle with a thumbnail, or with a blank until that is made.
    pub(super) fn paint(&mut self, ui: &Ui, rect: egui::Rect, subject: &Subject) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        if !self.current.contains(subject) {
            self.wanted.push(subject.clone());
        }
        self.is_awaited |= self.in_hand.contains(subject);
        let texture = self.textures.get(subject);
        let (icon, color) = match texture {
            // It shows through the picture of what has no geometry.
            Some(Some(_)) => (icons::PUZZLE_PIECE, theme::CHANGED),
            Some(None) => (icons::WARNING, theme::WARNING),
            None => (icons::IMAGE, theme::PANEL),
        };
        let painter = ui.painter();
        painter.rect_filled(rect, ROUNDING, theme::BAR);
        if !matches!(subject, Subject::Material(_)) || !matches!(texture, Some(Some(_))) {
            let font = FontId::proportional(rect.height() / 2.5);
            painter.text(rect.center(), Align2::CENTER_CENTER, icon, font, color);
        }
        if let Some(Some(texture)) = texture {
            let image = egui::Image::new((texture.id(), rect.size()));
            image.corner_radius(ROUNDING).paint_at(ui, rect);
        }
    }

    /// A level that has gone out of view must not keep a core busy.
    fn stop_unless_awaited(&mut self) {
        if !std::mem::take(&mut self.is_awaited) && self.job.take().is_some() {
            for subject in &self.in_hand {
                self.current.remove(subject);
            }
        }
    }

    fn start_on_wanted(&mut self) {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|subject| !self.current.contains(subject));
        if self.job.is_some() || wanted.is_empty() {
            return;
        }
        wanted.truncate(BATCH);
        self.current.extend(wanted.iter().cloned());
        self.in_hand.clone_from(&wanted);
        self.job = Some(Job::start("Making thumbnails", move |monitor| {
            let images = wanted.iter().map(|subject| color_image(subject, monitor));
            let images: Vec<Option<ColorImage>> = images.collect();
            wanted.into_iter().zip(images).collect()
        }));
    }
}

fn color_image(subject: &Subject, monitor: &ProgressMonitor) -> Option<ColorImage> {
    let picture = subject.picture(monitor)?;
    let size = [picture.width() as usize, picture.height() as usize];
    Some(ColorImage::from_rgba_unmultiplied(size, &picture))
}

/// Hands what has been made to egui, and starts on what was painted in this frame.
pub(super) fn end_frame(
    InRef(context): InRef<egui::Context>,
    mut thumbnails: ResMut<Thumbnails>,
    mut failures: MessageWriter<JobError>,
) {
    match Job::take_finished(&mut thumbnails.job) {
        Some(Ok(made)) => {
            for (subject, image) in made {
                let load = |image| context.load_texture("thumbnail", image, TextureOptions::LINEAR);
                thumbnails.textures.insert(subject, image.map(load));
            }
        }
        Some(Err(failure)) => {
            failures.write(failure);
        }
        None => {}
    }
    thumbnails.stop_unless_awaited();
    thumbnails.start_on_wanted();
}
