//! `parapet play`: a level without the editor, alone or on a server.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use parapet_runtime::FileError;
use parapet_runtime::movement::{Input, default_start};
use parapet_runtime::net::{Arena, Client, NetError, Status};

use super::failure::{Failure, MISSING_IMPORTS_ADVICE};
use super::options::{Options, SecretOption};
use super::pace::Pace;
use super::values::address;
use crate::document::Opened;
use crate::graphics;
use crate::settings::Shading;
use crate::standalone::{self, Dial, Launch};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  parapet play                                   choose from the built-in levels
  parapet play arena.glb
  parapet play arena.glb --connect 192.168.1.20  join `parapet serve arena.glb`")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml [default: the main menu]
    file: Option<PathBuf>,
    /// Joins a server that has the same level and profile
    #[arg(long, value_name = "ADDRESS", value_parser = address, requires = "file")]
    connect: Option<SocketAddr>,
    #[command(flatten)]
    secret: SecretOption,
    /// How the level is drawn [default: lit, or solid with no graphics card]
    #[arg(long, ignore_case = true)]
    shading: Option<Shading>,
    /// Keeps the game's state in this file. For tests
    #[arg(long, hide = true)]
    report: Option<PathBuf>,
}

pub(super) fn run(arguments: Arguments, options: &Options) -> Result<(), Failure> {
    let profile = options.profile_choice()?;
    let level = match &arguments.file {
        Some(file) => Some(open_playable(file, options)?),
        None => None,
    };
    // Joining comes before the window opens, so that a refusal is printed in the terminal.
    let mut online = None;
    if let Some(opened) = &level
        && let Some(server) = arguments.connect
    {
        let arena = Arena::in_world(&opened.level, opened.profile.clone(), opened.world.clone())?
            .with_stepper(options.stepper.clone());
        let secret = arguments.secret.text();
        let dial: Dial = Box::new(move || Client::connect(server, arena.clone(), &secret));
        let client = wait_until_joined(dial()?)?;
        online = Some((client, dial));
    }
    let default_shading = graphics::check_driver().map_err(Failure::Other)?;
    let launch = Launch {
        level,
        online,
        profile,
        stepper: options.stepper.clone(),
        shading: arguments.shading,
        default_shading,
        report: arguments.report,
    };
    standalone::run(launch).map_err(Failure::Other)
}

/// Opens a level, and refuses one that lacks an import or has no floor to spawn on.
fn open_playable(file: &Path, options: &Options) -> Result<Opened, FileError> {
    let opened = options.open_to_draw(file)?;
    let level = &opened.level;
    level.check_imports_present(file.display(), MISSING_IMPORTS_ADVICE)?;
    if default_start(level, &opened.profile, &opened.world).is_none() {
        return Err(FileError::new(file.display(), NetError::NoStart));
    }
    Ok(opened)
}

fn wait_until_joined(mut client: Client) -> Result<Client, NetError> {
    let mut pace = Pace::default();
    loop {
        client.tick(&Input::default());
        match client.status() {
            Status::Connecting => pace.wait(),
            Status::Ended(why) => return Err(why.clone()),
            _ => return Ok(client),
        }
    }
}
