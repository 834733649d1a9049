//! `parapet render`: the viewport's picture, with no window.

use std::io::{Cursor, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bevy::math::UVec2;
use image::{ImageFormat, RgbImage};
use parapet_runtime::FileError;
use parapet_runtime::movement::{Stepper, default_start};
use parapet_runtime::net::NetError;
use parapet_survey::skirmish::Terms;
use parapet_survey::{Class, FloorOverlay, Overlay, Survey};

use super::failure::Failure;
use super::options::{Options, ViewOptions};
use super::{progress, screenshot};
use crate::background::{Findings, Tints, ViewQuestion, Viewer};
use crate::disk::{self, write_error};
use crate::document::{Document, Opened};
use crate::graphics;
use crate::settings::{Floors, Overlays, Settings};
use crate::viewport::Orbit;

/// The width or the height of a picture, in pixels.
const SIDES: RangeInclusive<u32> = 16..=8192;

#[derive(clap::Args)]
#[command(after_help = "Example:
  parapet render arena.glb --out arena.png --eye -8,2,5 --target 0,1,0 --overlays cover")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// The picture to write
    #[arg(long, value_name = "X.png")]
    out: PathBuf,
    #[arg(long, value_name = "LIST", value_parser = parse_overlays, help = overlays_help())]
    overlays: Option<OverlayList>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// Draws the level in grey, so that only the tints have colour
    #[arg(long)]
    grey: bool,
    /// Leaves the level its own colours, which are otherwise muted under tints
    #[arg(long, conflicts_with = "grey")]
    own_colours: bool,
    /// Shades the floors too
    #[arg(long, ignore_case = true)]
    floors: Option<Floors>,
    #[command(flatten)]
    view: ViewOptions,
}

/// One value of `--overlays`. clap would take a bare `Vec` for a flag that can be repeated.
#[derive(Clone)]
struct OverlayList(Vec<Overlay>);

fn overlays_help() -> String {
    let known = Overlay::NAMES.join(", ");
    format!("The tints to draw: any of {known}, or none [default: all]")
}

fn parse_overlays(list: &str) -> Result<OverlayList, String> {
    let mut overlays = Vec::new();
    for name in list.split(',') {
        let name = name.trim().replace('_', "-");
        if name.eq_ignore_ascii_case("none") {
            continue;
        }
        let Some(overlay) = Overlay::named(&name.to_lowercase()) else {
            let known = Overlay::NAMES.join(", ");
            return Err(format!("`{name}` is not {known} or none"));
        };
        overlays.push(overlay);
    }
    Ok(OverlayList(overlays))
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    if let Some((width, height)) = text.split_once(['x', 'X', '×'])
        && let Some(width) = parse_side(width)
        && let Some(height) = parse_side(height)
    {
        return Ok(UVec2::new(width, height));
    }
    let (least, most) = SIDES.into_inner();
    Err(format!(
        "a size is like 1280x720, with sides from {least} to {most}"
    ))
}

fn parse_side(text: &str) -> Option<u32> {
    let pixels = text.trim().parse().ok()?;
    SIDES.contains(&pixels).then_some(pixels)
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<(), Failure> {
    // All that can be wrong with the arguments is found before the slow work begins.
    let format = format_for(&arguments.out)?;
    let opened = options.open_to_draw(&arguments.file)?;
    options.check_out(&arguments.out, &arguments.file, &opened.level)?;
    let aspect = arguments.size.x as f32 / arguments.size.y as f32;
    let mut framed = Orbit::default();
    framed.frame_level(&opened.world, aspect);
    let orbit = arguments.view.orbit(framed)?;
    let default_shading = graphics::check_driver().map_err(Failure::Other)?;

    let settings = settings_for(arguments);
    let tints = compute_tints(&opened, &options.stepper, &settings.overlays)?;
    let mut document = Document::new(opened.profile);
    document.open(opened.name, opened.level, opened.world);

    let mut app = screenshot::headless_app(default_shading);
    app.insert_resource(document)
        .insert_resource(tints)
        .insert_resource(opened.pictures)
        .insert_resource(settings)
        .insert_resource(orbit);
    let Some(picture) = screenshot::take(&mut app, arguments.size) else {
        let message = "the graphics driver returned no picture";
        return Err(Failure::Other(message.into()));
    };
    save(&picture, format, &arguments.out)?;
    Ok(())
}

/// The format that a file's name asks for.
fn format_for(path: &Path) -> Result<ImageFormat, FileError> {
    let cause = "its name must end in .png, .jpg or .webp";
    match ImageFormat::from_path(path) {
        Ok(format) if format.writing_enabled() => Ok(format),
        _ => Err(write_error(path, cause)),
    }
}

/// The default settings, changed by the flags. The user's own settings file is not read.
fn settings_for(arguments: &Arguments) -> Settings {
    let mut settings = Settings::default();
    settings.shading = arguments.view.shading;
    settings.overlays.grey_level = arguments.grey;
    settings.overlays.mute_level = !arguments.own_colours;
    settings.overlays.floors = arguments.floors;
    if let Some(OverlayList(shown)) = &arguments.overlays {
        let all = Overlay::ALL.into_iter();
        settings.overlays.hidden = all.filter(|overlay| !shown.contains(overlay)).collect();
    }
    settings
}

/// Surveys the level and shades its floors, as far as the picture shows either.
fn compute_tints(
    opened: &Opened,
    stepper: &Stepper,
    overlays: &Overlays,
) -> Result<Tints, Failure> {
    if !overlays.shows_any() && overlays.floors.is_none() {
        return Ok(Tints::default());
    }
    let mut survey = progress::survey(&opened.world, &opened.profile);
    if let Some(floors) = overlays.floors.filter(|it| it.needs_tactics()) {
        let shades = tactical_view(floors, opened, &survey, stepper)?;
        return Ok(Tints::finished(survey, Some(shades)));
    }
    let mut fading = Class::ALL.into_iter().filter(|class| class.fades());
    if overlays.floors.is_none() && !fading.any(|class| overlays.shows(class.overlay())) {
        return Ok(Tints::finished(survey, None));
    }
    let shades = progress::show("Searching", |monitor| {
        let reach = survey.reach_with(&opened.level, stepper, monitor)?;
        survey.footholds = reach.footholds(&survey, monitor)?.into();
        Some(match overlays.floors? {
            Floors::Reach => reach.floor_overlay(),
            _ => survey.exposure(&opened.level, reach.graph()),
        })
    });
    Ok(Tints::finished(survey, shades))
}

/// Sight is from the level's start, and a skirmish is on the usual terms.
fn tactical_view(
    floors: Floors,
    opened: &Opened,
    survey: &Survey,
    stepper: &Stepper,
) -> Result<FloorOverlay, Failure> {
    let start = default_start(&opened.level, &opened.profile, &opened.world);
    let viewer = start.map(|start| Viewer {
        feet: start.position,
        crouched: false,
    });
    let question = ViewQuestion::of(floors, &opened.level, viewer, Terms::default());
    let question = question.ok_or_else(|| FileError::new(&opened.name, NetError::NoStart))?;
    let field = progress::bake_surveyed(&opened.level, survey, stepper, &[])?;
    match progress::show("Drawing", |monitor| question.answer(&field, None, monitor)) {
        (_, Findings::Skirmish(Err(why))) => Err(FileError::new(&opened.name, why).into()),
        (overlay, _) => Ok(overlay),
    }
}

fn save(picture: &RgbImage, format: ImageFormat, path: &Path) -> Result<(), FileError> {
    // The encoder needs to seek, which a pipe can't, so it writes to memory.
    let mut encoded = Cursor::new(Vec::new());
    picture
        .write_to(&mut encoded, format)
        .map_err(|error| write_error(path, error))?;
    disk::replace(path, |draft| draft.write_all(encoded.get_ref()))
}
