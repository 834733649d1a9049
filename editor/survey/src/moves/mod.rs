//! The moves that are promised at places, by a drawing or a glyph, and not by a class of wall.
//!
//! Each is one file here, which says where its sites are, what to say of one under the mouse, and
//! how `verify` tries it. The export and `verify` loop over those declarations. To add one, write
//! its file and give it a line in [`ALL`].

mod hang;
mod hurdle;
mod jump_pad;
mod ladder;
mod zipline;

use glam::Vec3;
pub(crate) use hang::SPEC as HANG;
pub(crate) use hurdle::SPEC as HURDLE;
pub(crate) use ladder::{LadderFace, ladder_faces};
use parapet_runtime::level::ObjectId;
use parapet_runtime::movement::Journey;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::{Bounds, Hit};
use rayon::prelude::*;

use crate::classes::{Class, Outcome, Trials};
use crate::raycast;
use crate::tints::Survey;

/// A long wall has a site at least this often, in metres.
const SITE_SPACING: f32 = 3.0;

/// In the order of output.
pub(crate) const ALL: &[&MoveSpec] = &[
    &ladder::SPEC,
    &jump_pad::SPEC,
    &zipline::SPEC,
    &hurdle::SPEC,
    &hang::SPEC,
];

/// All that is particular to one move.
pub(crate) struct MoveSpec {
    /// Its name in output, such as `jump-pad`.
    pub name: &'static str,
    /// The key of its list in the JSON export.
    pub export_key: &'static str,
    /// The places in a region where it is promised, or looks as if it might be.
    pub sites: fn(&Survey, Bounds) -> Vec<Site>,
    /// What to say of a surface under the mouse, if anything.
    pub explain: fn(Rules, &Hit) -> Option<Remark>,
    /// Plays trials at a site until one works.
    pub attempt: fn(Trials, &Site) -> Outcome,
    /// What to tell the designer if it fails where it is promised.
    pub if_promise_fails: &'static str,
    /// What to tell them if it works where it is not.
    pub if_unpromised_works: &'static str,
}

/// One place for a move.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Site {
    /// Where it is marked.
    pub at: Vec3,
    /// The horizontal unit direction toward where the character comes from.
    pub out: Vec3,
    /// Where a journey begins and ends, or the left and right ends of a stretch of wall.
    pub ends: [Vec3; 2],
    /// How long a journey takes.
    pub seconds: Option<f32>,
    pub is_promised: bool,
}

/// What a surface is for one move, in a designer's words.
#[derive(Debug, Clone, PartialEq)]
pub struct Remark {
    /// The class whose tint offers the move there, or `None` if this says why it is not offered.
    pub class: Option<Class>,
    /// The sentence.
    pub sentence: String,
}

/// Where a marker takes the character.
#[derive(Debug, Clone, PartialEq)]
pub struct Trip {
    /// A jump pad or a zipline.
    pub object: ObjectId,
    /// The way, as far as it goes.
    pub journey: Journey,
    /// That in a designer's words.
    pub sentence: String,
}

/// What the moves have to say of a surface.
pub fn explain(rules: Rules, hit: &Hit) -> Vec<Remark> {
    let remarks = ALL.iter().filter_map(|spec| (spec.explain)(rules, hit));
    remarks.collect()
}

/// Where a marker takes the character, if it is a jump pad or a zipline.
pub fn trip_of(rules: Rules, object: ObjectId) -> Option<Trip> {
    jump_pad::trip_of(rules, object).or_else(|| zipline::trip_of(rules, object))
}

impl Remark {
    fn offering(class: Class, sentence: String) -> Self {
        let class = Some(class);
        Self { class, sentence }
    }

    fn refusing(sentence: String) -> Self {
        let class = None;
        Self { class, sentence }
    }
}

impl Survey {
    /// Every site of a move.
    pub(crate) fn sites_of(&self, spec: &MoveSpec) -> Vec<Site> {
        let everywhere = Bounds::around([Vec3::MIN, Vec3::MAX]);
        (spec.sites)(self, everywhere)
    }

    /// Sites along the strips of a class in a region, at a share of their height. `spec` says which
    /// are promised.
    fn sites_along(&self, class: Class, share: f32, region: Bounds, spec: &MoveSpec) -> Vec<Site> {
        let bounds = self.world.bounds();
        let mut strips = if region.encloses(bounds) {
            self.strips()
        } else {
            self.strips_near(region)
        };
        strips.retain(|strip| strip.class == class && strip.bounds().touches(region));
        let sites = strips.par_iter().flat_map_iter(|strip| {
            let count = (strip.length() / SITE_SPACING).ceil().max(1.0);
            (0..count as u32).filter_map(move |index| {
                let along = |part: f32| strip.at((index as f32 + part) / count);
                let at = along(0.5).at(share);
                let hit = raycast::wall_at(self.rules(), at, strip.out)?;
                Some(Site {
                    at,
                    out: strip.out,
                    ends: [along(0.0).top, along(1.0).top],
                    seconds: None,
                    is_promised: (spec.explain)(self.rules(), &hit)?.class.is_some(),
                })
            })
        });
        sites.collect()
    }
}
