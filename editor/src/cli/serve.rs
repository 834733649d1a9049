//! `parapet serve`: a networked game with no window.

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;

use parapet_runtime::FileError;
use parapet_runtime::net::{Arena, Notice, Server};

use super::failure::{Failure, MISSING_IMPORTS_ADVICE};
use super::options::{Options, SecretOption};
use super::output::print_to_stderr;
use super::pace::Pace;
use super::values::address;

const NO_SECRET_WARNING: &str =
    "warning: with no --secret, anyone who can reach this address and has the level can join";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  parapet serve arena.glb                                     for this computer only
  parapet serve arena.glb --bind 0.0.0.0 --secret 'a phrase'  for others too")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// Where to listen. 0.0.0.0 lets other computers in, and port 0 is any free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    bind: SocketAddr,
    #[command(flatten)]
    secret: SecretOption,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let file = &arguments.file;
    let (level, profile) = options.load_level(file)?;
    level.check_imports_present(file.display(), MISSING_IMPORTS_ADVICE)?;
    let arena = Arena::new(&level, profile)
        .map_err(|error| FileError::new(file.display(), error))?
        .with_stepper(options.stepper.clone());
    let secret = arguments.secret.text();
    let mut server = Server::bind(arguments.bind, arena, &secret)?;
    if secret.is_empty() && !arguments.bind.ip().is_loopback() {
        print_to_stderr(NO_SECRET_WARNING);
    }
    writeln!(out, "Listening on {}", server.address())?;
    out.flush()?;

    let mut pace = Pace::default();
    loop {
        for notice in server.tick() {
            // The game goes on when no one reads its log.
            let _ = log(notice, out);
        }
        pace.wait();
    }
}

fn log(notice: Notice, out: &mut impl Write) -> std::io::Result<()> {
    match notice {
        Notice::Joined(player, address) => writeln!(out, "{player} joined from {address}")?,
        Notice::Dropped(player) => writeln!(out, "{player} left")?,
        Notice::Returned(player) => writeln!(out, "{player} came back")?,
        Notice::Refused(address, reason) => writeln!(out, "Refused {address}: {reason}")?,
        other => writeln!(out, "{other:?}")?,
    }
    out.flush()
}
