//! Walking or leaping onto a jump pad, and letting it throw the character.

use parapet_runtime::movement::State;

use super::{Candidate, Ride, floors_near, get_to, ride_out};
use crate::routes::map::Map;
use crate::routes::plans::Centimetres;
use crate::routes::run::Run;

/// A pad is tried from floors within this many metres.
const RANGE: f32 = 10.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::routes) struct Throw {
    pad: Centimetres,
}

pub(super) fn candidates(map: &Map) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for pad in map
        .world
        .jump_pads()
        .iter()
        .filter(|_| map.profile.jump_pad.enabled)
    {
        let floors = floors_near(map, pad.at, RANGE, |_| true);
        candidates.extend(floors.into_iter().map(|from| Candidate {
            from,
            goal: pad.to,
            ride: Ride::JumpPad(Throw { pad: pad.at.into() }),
        }));
    }
    candidates
}

impl Throw {
    pub(super) fn take(self, map: &Map, run: &mut Run) -> Option<()> {
        get_to(map, run, [self.pad.metres(); 2], State::is_thrown)?;
        ride_out(map, run)
    }
}
