//! `parapet play`: a level without the editor, alone or on a server.

use std::net::SocketAddr;
use std::path::PathBuf;

use parapet_runtime::FileError;
use parapet_runtime::movement::{Input, default_start};
use parapet_runtime::net::{Arena, Client, NetError, Status};

use super::pace::Pace;
use super::{Failure, Options, Secret, address, tell};
use crate::document::{Opened, Opening};
use crate::graphics;
use crate::player::{self, Dial, Launch};
use crate::settings::Shading;

/// What to do about a level that has come without its imports.
pub(super) const HAND_ON: &str = "To hand a level on as one file, export it as .glb";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  parapet play                                   choose from the built-in levels
  parapet play arena.glb
  parapet play arena.glb --connect 192.168.1.20  join `parapet serve arena.glb`")]
pub(super) struct Arguments {
    /// A .glb, .gltf or .level.toml [default: the main menu]
    file: Option<PathBuf>,
    /// Joins a server that has the same level and profile
    #[arg(long, value_name = "ADDRESS", value_parser = address, requires = "file")]
    connect: Option<SocketAddr>,
    #[command(flatten)]
    secret: Secret,
    /// How the level is drawn [default: lit, or solid with no graphics card]
    #[arg(long, ignore_case = true)]
    shading: Option<Shading>,
    /// Keeps the game's state in this file. For tests
    #[arg(long, hide = true)]
    report: Option<PathBuf>,
}

pub(super) fn run(arguments: Arguments, options: &Options) -> Result<(), Failure> {
    let (profile, mut level, mut online) = (options.profile()?, None, None);
    if let Some(file) = &arguments.file {
        let opened = level.insert(Opened::read(
            Opening::named(file),
            options.scale,
            &profile,
            |_| {},
        )?);
        opened
            .warnings
            .iter()
            .for_each(|warning| tell(format_args!("warning: {warning}")));
        opened.level.check_whole(file.display(), HAND_ON)?;
        default_start(&opened.level, &profile, &opened.world)
            .ok_or_else(|| FileError::new(file.display(), NetError::NoStart))?;
        if let Some(server) = arguments.connect {
            let (arena, secret) = (
                Arena::new(&opened.level, profile.clone())?,
                arguments.secret.text(),
            );
            let dial: Dial = Box::new(move || Client::connect(server, arena.clone(), &secret));
            online = Some((wait_until_in(dial()?)?, dial));
        }
    }
    let default_shading = graphics::check_driver().map_err(Failure::Other)?;
    let Arguments {
        shading, report, ..
    } = arguments;
    player::run(Launch {
        level,
        online,
        profile,
        shading,
        default_shading,
        report,
    })
    .map_err(Failure::Other)
}

/// Before a window opens, so that a refusal is told where the command was typed.
fn wait_until_in(mut client: Client) -> Result<Client, NetError> {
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
