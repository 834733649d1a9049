//! `parapet render`: the viewport's picture, with no window.

use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::sync::mpsc::channel;

use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use clap::ValueEnum;
use parapet_runtime::FileError;
use parapet_survey::{Survey, Watch};

use super::{Failure, Options, ViewOptions, tell};
use crate::background::Tints;
use crate::document::{Document, Opened, Opening};
use crate::graphics;
use crate::settings::{Floors, Overlay, Settings};
use crate::viewport::{Orbit, Viewport, ViewportPlugin};

/// Frames that pass before the picture is taken, for shaders and meshes to reach the graphics adapter.
const WARM_UP: u32 = 6;
/// Frames after which a picture that has not come back is given up on.
const PATIENCE: u32 = 200;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  parapet render arena.glb --out arena.png --eye -8,2,5 --target 0,1,0 --overlays cover"
)]
pub(super) struct Arguments {
    /// A .glb, .gltf or .level.toml
    file: PathBuf,
    /// The picture to write
    #[arg(long, value_name = "X.png")]
    out: PathBuf,
    /// The tints to draw: any of cover, wall-run, ledge and grapple, or none [default: all]
    #[arg(long, value_name = "LIST", value_parser = overlays)]
    overlays: Option<Shown>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: UVec2,
    /// Draws the level in grey, so that only the tints have colour
    #[arg(long)]
    grey: bool,
    /// Shades the floors too
    #[arg(long, ignore_case = true)]
    floors: Option<Floors>,
    #[command(flatten)]
    view: ViewOptions,
}

#[derive(Clone)]
struct Shown(Vec<Overlay>);

fn overlays(list: &str) -> Result<Shown, String> {
    let names = list
        .split(',')
        .map(|name| name.trim().replace('_', "-"))
        .filter(|name| !name.eq_ignore_ascii_case("none"));
    let parse = |name: String| {
        Overlay::from_str(&name, true)
            .map_err(|_| format!("`{name}` is not cover, wall-run, ledge, grapple or none"))
    };
    names.map(parse).collect::<Result<_, _>>().map(Shown)
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| {
        side.trim()
            .parse()
            .ok()
            .filter(|side| (16..=8192).contains(side))
    };
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| "a size is like 1280x720, with sides from 16 to 8192".into())
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<(), Failure> {
    let profile = options.profile()?;
    let unwritable = |cause: &dyn std::fmt::Display| {
        FileError::new(
            arguments.out.display(),
            format_args!("can't be written: {cause}"),
        )
    };
    let format = image::ImageFormat::from_path(&arguments.out)
        .ok()
        .filter(image::ImageFormat::writing_enabled);
    let format = format.ok_or_else(|| unwritable(&"its name must end in .png, .jpg or .webp"))?;
    let opened = Opened::read(
        Opening::named(&arguments.file),
        options.scale,
        &profile,
        |_| {},
    )?;
    opened
        .warnings
        .iter()
        .for_each(|warning| tell(format_args!("warning: {warning}")));
    options.check_out(&arguments.out, &arguments.file, &opened.level)?;
    let mut framed = Orbit::default();
    framed.frame_level(
        &opened.world,
        arguments.size.x as f32 / arguments.size.y as f32,
    );
    let orbit = arguments.view.orbit(framed).map_err(Failure::Other)?;
    let default_shading = graphics::check_driver().map_err(Failure::Other)?;

    let mut settings = Settings::default();
    (settings.shading, settings.overlays.grey_level) = (arguments.view.shading, arguments.grey);
    if let Some(Shown(shown)) = &arguments.overlays {
        settings.overlays.hidden = Overlay::ALL
            .into_iter()
            .filter(|overlay| !shown.contains(overlay))
            .collect();
    }
    settings.overlays.floors = arguments.floors;
    let any_shown = settings.overlays.shows_any() || arguments.floors.is_some();
    let survey = if any_shown {
        super::progress::survey(&opened.world, &profile)
    } else {
        Survey::default()
    };
    let wash = arguments.floors.and_then(|floors| {
        let reach = survey.reach(&opened.level, &Watch::default())?;
        Some(if floors == Floors::Reach {
            reach.wash()
        } else {
            survey.exposure(&opened.level, reach.graph())
        })
    });
    let mut document = Document::new(profile);
    document.open(opened.name, opened.level, opened.world);

    let no_window = WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        ..default()
    };
    let plugins = graphics::bevy_plugins(no_window)
        .disable::<WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<bevy::gilrs::GilrsPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, ViewportPlugin { default_shading }));
    app.insert_resource(document)
        .insert_resource(Tints::finished(survey, wash))
        .insert_resource(opened.pictures);
    app.insert_resource(settings).insert_resource(orbit);
    let picture = photograph(&mut app, arguments.size)
        .ok_or_else(|| Failure::Other("the graphics driver returned no picture".into()))?;
    let mut encoded = Cursor::new(Vec::new());
    picture
        .write_to(&mut encoded, format)
        .map_err(|error| unwritable(&error))?;
    crate::disk::replace(&arguments.out, |draft| draft.write_all(encoded.get_ref()))?;
    Ok(())
}

fn photograph(app: &mut App, size: UVec2) -> Option<image::RgbImage> {
    let mut viewport = app.world_mut().resource_mut::<Viewport>();
    (viewport.size, viewport.smooth) = (size, true);
    let (target, (sender, receiver)) = (viewport.image.clone(), channel());
    while app.plugins_state() == bevy::app::PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    (0..WARM_UP).for_each(|_| app.update());
    app.world_mut().spawn(Screenshot::image(target)).observe(
        move |taken: On<ScreenshotCaptured>| {
            let _ = sender.send(taken.image.clone());
        },
    );
    let image = (0..PATIENCE).find_map(|_| {
        app.update();
        receiver.try_recv().ok()
    })?;
    Some(image.try_into_dynamic().ok()?.to_rgb8())
}
