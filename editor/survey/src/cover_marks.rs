//! What the cover in one part of a level offers, as marks to draw on it.

use glam::Vec3;
use parapet_runtime::movement::Side;
use parapet_runtime::world::Bounds;
use rayon::prelude::*;

use crate::classes::Class;
use crate::cover_segments::Segments;
use crate::moves::{HANG, HURDLE};
use crate::tints::Survey;

/// A mark is at this share of the height of its cover.
const MARK_HEIGHT: f32 = 0.6;
/// A mark at an end is this many metres in from it, or a quarter of the way along short cover.
const END_INSET: f32 = 0.25;

/// A move from cover, or at a wall.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum CoverOffer {
    /// Leaning out past an edge.
    Peek,
    /// Going round a corner without leaving cover.
    Corner,
    /// Crossing a gap to the next cover.
    Gap,
    /// Going over the top.
    Vault,
    /// Going over the top at a sprint, from outside cover.
    Hurdle,
    /// Hanging from a ledge.
    Hang,
}

/// One move that the character was offered at one place.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CoverMark {
    /// The move.
    pub offer: CoverOffer,
    /// A point on the wall.
    pub at: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// A point that the move heads for, as high above its floor as `at` is.
    pub toward: Vec3,
}

impl Survey {
    /// What the cover within a region offers. Each move is found by playing it, so keep the region
    /// small.
    pub fn cover_marks(&self, region: Bounds) -> Vec<CoverMark> {
        let _span = tracing::info_span!("cover marks").entered();
        // A gap can lead to cover outside the region.
        let around = region.grown(Vec3::splat(self.profile.cover.gap_reach));
        let mut strips = self.strips_near(around);
        strips.retain(|strip| strip.class.hides_body() && strip.bounds().touches(around));
        let segments = Segments::new(self, &strips);
        let mut marks: Vec<CoverMark> = (0..segments.all.len())
            .into_par_iter()
            .filter(|id| segments.all[*id].strip.bounds().touches(region))
            .flat_map_iter(|id| self.marks_of(&segments, id))
            .collect();
        for (offer, spec) in [(CoverOffer::Hurdle, HURDLE), (CoverOffer::Hang, HANG)] {
            let sites = (spec.sites)(self, region).into_iter();
            marks.extend(sites.filter(|site| site.is_promised).map(|site| CoverMark {
                offer,
                at: site.at,
                out: site.out,
                toward: site.at - site.out,
            }));
        }
        marks.retain(|mark| region.contains(mark.at));
        marks
    }

    fn marks_of(&self, segments: &Segments, id: usize) -> Vec<CoverMark> {
        let strip = &segments.all[id].strip;
        let mut marks = Vec::new();
        let mut add = |offer, at, toward| {
            let out = strip.out;
            marks.push(CoverMark {
                offer,
                at,
                out,
                toward,
            });
        };
        let from_middle = 0.5 - (END_INSET / strip.length()).min(0.25);
        for side in [Side::Left, Side::Right] {
            let end = segments.end(id, side);
            let column = strip.at(0.5 + side.sign() * from_middle);
            let at = column.at(MARK_HEIGHT);
            let beyond = at + strip.rightward() * side.sign();
            if end.peek_stance.is_some() && self.profile.cover.peek {
                add(CoverOffer::Peek, at, beyond);
            }
            if end.corner.is_some() {
                add(CoverOffer::Corner, at, beyond);
            }
            if let Some(gap) = end.gap {
                add(CoverOffer::Gap, at, gap.goal + (at - column.bottom));
            }
        }
        if strip.class == Class::HalfCover && segments.offers_vault(id) {
            let at = strip.at(0.5).at(MARK_HEIGHT);
            add(CoverOffer::Vault, at, at + Vec3::Y);
        }
        marks
    }
}
