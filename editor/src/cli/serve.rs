//! `parapet serve`: a networked game with no window.

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;

use parapet_runtime::net::{Arena, Notice, Server};

use super::pace::Pace;
use super::play::HAND_ON;
use super::{Failure, Options, Secret, address, tell};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  parapet serve arena.glb                                     for this computer only
  parapet serve arena.glb --bind 0.0.0.0 --secret 'a phrase'  for others too")]
pub(super) struct Arguments {
    /// A .glb, .gltf or .level.toml
    file: PathBuf,
    /// Where to listen. 0.0.0.0 lets other computers in, and port 0 is any free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    bind: SocketAddr,
    #[command(flatten)]
    secret: Secret,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let level = options.level(&arguments.file)?;
    level.check_whole(arguments.file.display(), HAND_ON)?;
    let arena = Arena::new(&level, options.profile()?)
        .map_err(|error| parapet_runtime::FileError::new(arguments.file.display(), error))?;
    let secret = arguments.secret.text();
    let mut server = Server::bind(arguments.bind, arena, &secret)?;
    if secret.is_empty() && !arguments.bind.ip().is_loopback() {
        tell(format_args!(
            "warning: with no --secret, anyone who can reach this address and has the level can join"
        ));
    }
    writeln!(out, "Listening on {}", server.address())?;
    out.flush()?;
    let mut pace = Pace::default();
    loop {
        for notice in server.tick() {
            let line = match notice {
                Notice::Joined(player, address) => format!("{player} joined from {address}"),
                Notice::Dropped(player) => format!("{player} left"),
                Notice::Returned(player) => format!("{player} came back"),
                Notice::Refused(address, reason) => format!("Refused {address}: {reason}"),
                other => format!("{other:?}"),
            };
            // The game goes on when no one reads its log.
            let _ = writeln!(out, "{line}").and_then(|()| out.flush());
        }
        pace.wait();
    }
}
