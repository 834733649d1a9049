//! The tints as a few long strips, for whatever needs whole walls rather than pieces of triangles.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use crate::{Class, Survey};

/// Ends this near each other, in metres, meet.
pub(crate) const MEET: f32 = 0.15;
/// A strip strays at most this many metres from the pieces that it is made of.
const STRAY: f32 = 0.04;
/// Pieces face the same way if the cosine between them is above this.
pub(crate) const SAME_WAY: f32 = 0.95;

/// A flat stretch of wall with one class, in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Strip {
    pub class: Class,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// The left and the right end, for someone who faces it, each with its bottom and its top.
    ///
    /// The bottom of cover is on the floor, and the top of a ledge is its lip.
    pub ends: [[Vec3; 2]; 2],
}

impl Strip {
    pub fn length(&self) -> f32 {
        (self.ends[1][0] - self.ends[0][0]).with_y(0.0).length()
    }

    /// The bottom and the top, at a share of the way from left to right.
    pub fn at(&self, share: f32) -> [Vec3; 2] {
        [0, 1].map(|edge| self.ends[0][edge].lerp(self.ends[1][edge], share))
    }

    /// The share of the way from left to right that is nearest to a point, seen from above.
    pub fn share_of(&self, point: Vec3) -> f32 {
        let way = (self.ends[1][0] - self.ends[0][0]).with_y(0.0);
        ((point - self.ends[0][0]).dot(way) / way.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    fn holds(&self, end: [Vec3; 2]) -> bool {
        self.at(self.share_of(end[0])).iter().zip(end).all(|(own, other)| own.distance(other) <= STRAY)
    }
}

/// Finds strips by places that are registered for them.
pub(crate) struct Lookup {
    cell: f32,
    cells: HashMap<IVec3, Vec<usize>>,
}

impl Lookup {
    pub fn new(reach: f32, places: impl IntoIterator<Item = (usize, Vec3)>) -> Self {
        let mut lookup = Self { cell: 2.0 * reach, cells: HashMap::new() };
        for (index, place) in places {
            lookup.cells.entry((place / lookup.cell).floor().as_ivec3()).or_default().push(index);
        }
        lookup
    }

    /// At least those with a place within reach of a point.
    pub fn near(&self, point: Vec3) -> impl Iterator<Item = usize> {
        let first = (point / self.cell - 0.5).floor().as_ivec3();
        let cells = (0..8).map(move |corner| first + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2));
        cells.filter_map(|cell| self.cells.get(&cell)).flatten().copied()
    }
}

impl Survey {
    /// The strips of all that no tag rules out, joined across tiles and triangles. Those under a slit long are left out.
    pub(crate) fn strips(&self) -> Vec<Strip> {
        let pieces: Vec<Strip> = self.tiles.values().flat_map(|tile| tile.strips()).copied().collect();
        let (next, mut strips, mut taken) = (followers(&pieces), Vec::new(), vec![false; pieces.len()]);
        let mut is_head = vec![true; pieces.len()];
        next.iter().flatten().for_each(|follower| is_head[*follower] = false);
        // A ring round a tower has no head, and is begun anywhere.
        for first in (0..pieces.len()).filter(|index| is_head[*index]).chain(0..pieces.len()) {
            let chain = std::iter::successors(Some(first), |index| next[*index]);
            let chain: Vec<Strip> =
                chain.take_while(|index| !std::mem::replace(&mut taken[*index], true)).map(|it| pieces[it]).collect();
            straighten(&chain, &mut strips);
        }
        strips.retain(|strip| strip.length() >= self.profile.wall.slit);
        strips
    }
}

/// For each piece, the one that goes on from its right end.
fn followers(pieces: &[Strip]) -> Vec<Option<usize>> {
    let lefts = Lookup::new(MEET, pieces.iter().map(|piece| piece.ends[0][0]).enumerate());
    let mut is_free = vec![true; pieces.len()];
    let follower = |(own, piece): (usize, &Strip)| {
        let gap = |other: &usize| {
            (0..2).map(|edge| pieces[*other].ends[0][edge].distance(piece.ends[1][edge])).fold(0.0, f32::max)
        };
        let goes_on = |other: &Strip| {
            other.class == piece.class
                && other.out.dot(piece.out) > SAME_WAY
                && (other.ends[1][0] - piece.ends[1][0]).dot(Vec3::Y.cross(piece.out)) > 0.0
        };
        let near = lefts
            .near(piece.ends[1][0])
            .filter(|it| *it != own && is_free[*it] && gap(it) <= MEET && goes_on(&pieces[*it]));
        near.min_by(|a, b| gap(a).total_cmp(&gap(b))).inspect(|found| is_free[*found] = false)
    };
    pieces.iter().enumerate().map(follower).collect()
}

/// Covers a chain of pieces with strips that are each as long as they can be and stay straight.
fn straighten(chain: &[Strip], strips: &mut Vec<Strip>) {
    let spanning = |run: &[Strip]| {
        let out = run.iter().map(|piece| piece.out * piece.length()).sum::<Vec3>().normalize_or(run[0].out);
        Strip { ends: [run[0].ends[0], run[run.len() - 1].ends[1]], out, ..run[0] }
    };
    let is_straight = |run: &[Strip]| {
        let whole = spanning(run);
        run.iter().flat_map(|piece| piece.ends).all(|end| whole.holds(end))
    };
    let mut rest = chain;
    while !rest.is_empty() {
        let counts: Vec<usize> = (2..=rest.len()).collect();
        let (run, later) = rest.split_at(1 + counts.partition_point(|count| is_straight(&rest[..*count])));
        strips.push(spanning(run));
        rest = later;
    }
}
