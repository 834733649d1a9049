//! Small pictures of materials. They are made in the background, once they come into view.

use std::collections::{HashMap, HashSet};

use bevy_egui::egui::{self, ColorImage, TextureHandle, TextureId, TextureOptions};
use parapet_runtime::level::{Paint, PaintSource};

use crate::job::{Job, JobError};

/// In pixels. It stays sharp on a display with two pixels to the point.
const SIDE: u32 = 112;
/// A job makes at most this many, so that the first ones show early.
const BATCH: usize = 3;

/// `None` stands for a picture that can't be read.
type Made = Vec<(PaintSource, Option<ColorImage>)>;

#[derive(Default)]
pub(super) struct Thumbnails {
    textures: HashMap<PaintSource, Option<TextureHandle>>,
    /// Those that have been made or begun since the files last changed.
    current: HashSet<PaintSource>,
    /// Those that have been asked for in this frame and are not current.
    wanted: Vec<PaintSource>,
    job: Option<Job<Made>>,
    /// What the last job made, until the panel is next shown.
    finished: Made,
}

pub(super) enum Thumbnail {
    Coming,
    Unreadable,
    Ready(TextureId),
}

impl Thumbnails {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Has those of files made again. Each shows as it is until then.
    pub fn outdate_files(&mut self) {
        self.current
            .retain(|source| matches!(source, PaintSource::BuiltIn(_)));
    }

    pub fn get(&mut self, source: &PaintSource) -> Thumbnail {
        if !self.current.contains(source) {
            self.wanted.push(source.clone());
        }
        match self.textures.get(source) {
            None => Thumbnail::Coming,
            Some(None) => Thumbnail::Unreadable,
            Some(Some(texture)) => Thumbnail::Ready(texture.id()),
        }
    }

    /// Takes in what a job has made, if it is over.
    pub fn finish_job(&mut self) -> Result<(), JobError> {
        if let Some(outcome) = Job::take_finished(&mut self.job) {
            self.finished.extend(outcome?);
        }
        Ok(())
    }

    /// Hands what has been made to egui, and starts on what was asked for in this frame.
    pub fn end_frame(&mut self, context: &egui::Context) {
        for (source, image) in self.finished.drain(..) {
            let load = |image| context.load_texture("thumbnail", image, TextureOptions::LINEAR);
            self.textures.insert(source, image.map(load));
        }
        let mut wanted = std::mem::take(&mut self.wanted);
        if self.job.is_some() || wanted.is_empty() {
            return;
        }
        wanted.truncate(BATCH);
        self.current.extend(wanted.iter().cloned());
        self.job = Some(Job::start("Making thumbnails", move |_| {
            let images: Vec<Option<ColorImage>> = wanted.iter().map(make).collect();
            wanted.into_iter().zip(images).collect()
        }));
    }
}

/// The square in the middle of a picture, scaled down.
fn make(source: &PaintSource) -> Option<ColorImage> {
    let (paint, share) = match source {
        // Only part of a repeat, so that single bricks can be made out.
        PaintSource::BuiltIn(name) => (Paint::built_in(name)?, 0.6),
        PaintSource::File(path) => (Paint::open(path).ok()?, 1.0),
        _ => return None,
    };
    let texture = paint.material().color_texture.as_ref()?;
    let whole = image::load_from_memory(&texture.image.bytes).ok()?;
    let side = (whole.width().min(whole.height()) as f32 * share) as u32;
    let left = (whole.width() - side) / 2;
    let top = (whole.height() - side) / 2;
    let square = whole.crop_imm(left, top, side, side).into_rgba8();
    let small = image::imageops::thumbnail(&square, SIDE, SIDE);
    Some(ColorImage::from_rgba_unmultiplied(
        [SIDE as usize; 2],
        &small,
    ))
}
