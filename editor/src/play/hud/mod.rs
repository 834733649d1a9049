//! All that play paints over the picture.

mod clock;
mod context;
mod crosshair;
mod debug;
mod fight;
mod hook;
mod online;
mod prompts;
mod signs;
mod status;

pub(super) use context::Hud;
use parapet_runtime::level::Level;
use parapet_runtime::net::{Client, RemotePlayer};

/// Paints each part, the later over the earlier.
pub(super) fn draw<'a>(
    hud: &Hud,
    level: &Level,
    others: impl IntoIterator<Item = &'a RemotePlayer>,
    client: Option<&Client>,
) {
    if hud.play.debug {
        debug::draw(hud);
    }
    for other in others {
        online::draw_other_player(hud, other);
    }
    signs::draw(hud, level);
    hook::draw(hud);
    fight::draw(hud);
    crosshair::draw(hud);
    status::draw_character(hud);
    prompts::draw(hud);
    // The debug readout takes the clock's corner, and a fight has no use for a course.
    if !hud.play.debug && hud.combat.duel.is_none() {
        clock::draw(hud);
    }
    status::draw_switches(hud);
    if let Some(client) = client {
        online::draw_connection(hud, client);
    }
}
