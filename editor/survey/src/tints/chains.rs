//! Joining the pieces of each wall, across triangles and tiles, into a few long strips.

use glam::Vec3;

use super::{MEET, SAME_WAY, Strip, Survey};
use crate::lookup::Lookup;

/// A strip strays at most this many metres from the pieces that it is made of.
const STRAY: f32 = 0.04;

impl Survey {
    /// The strips of all that no tag rules out, joined across tiles and triangles. Those under a slit long are left out.
    pub(crate) fn strips(&self) -> Vec<Strip> {
        let pieces: Vec<Strip> = self
            .tiles
            .values()
            .flat_map(|tile| tile.strips())
            .copied()
            .collect();
        let (next, mut strips, mut taken) =
            (followers(&pieces), Vec::new(), vec![false; pieces.len()]);
        let mut is_head = vec![true; pieces.len()];
        next.iter()
            .flatten()
            .for_each(|follower| is_head[*follower] = false);
        // A ring round a tower has no head, and is begun anywhere.
        for first in (0..pieces.len())
            .filter(|index| is_head[*index])
            .chain(0..pieces.len())
        {
            let chain = std::iter::successors(Some(first), |index| next[*index]);
            let chain: Vec<Strip> = chain
                .take_while(|index| !std::mem::replace(&mut taken[*index], true))
                .map(|it| pieces[it])
                .collect();
            straighten(&chain, &mut strips);
        }
        strips.retain(|strip| strip.length() >= self.profile.wall.slit);
        strips
    }
}

/// For each piece, the one that goes on from its right end.
fn followers(pieces: &[Strip]) -> Vec<Option<usize>> {
    let lefts = Lookup::new(
        MEET,
        pieces.iter().map(|piece| piece.ends[0][0]).enumerate(),
    );
    let mut is_free = vec![true; pieces.len()];
    let follower = |(own, piece): (usize, &Strip)| {
        let gap = |other: &usize| {
            (0..2)
                .map(|edge| pieces[*other].ends[0][edge].distance(piece.ends[1][edge]))
                .fold(0.0, f32::max)
        };
        let goes_on = |other: &Strip| {
            other.class == piece.class
                && other.out.dot(piece.out) > SAME_WAY
                && (other.ends[1][0] - piece.ends[1][0]).dot(Vec3::Y.cross(piece.out)) > 0.0
        };
        let near = lefts
            .near(piece.ends[1][0])
            .filter(|it| *it != own && is_free[*it] && gap(it) <= MEET && goes_on(&pieces[*it]));
        near.min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .inspect(|found| is_free[*found] = false)
    };
    pieces.iter().enumerate().map(follower).collect()
}

/// Covers a chain of pieces with strips that are each as long as they can be and stay straight.
fn straighten(chain: &[Strip], strips: &mut Vec<Strip>) {
    let spanning = |run: &[Strip]| {
        let out = run
            .iter()
            .map(|piece| piece.out * piece.length())
            .sum::<Vec3>()
            .normalize_or(run[0].out);
        Strip {
            ends: [run[0].ends[0], run[run.len() - 1].ends[1]],
            out,
            ..run[0]
        }
    };
    let is_straight = |run: &[Strip]| {
        let whole = spanning(run);
        run.iter()
            .flat_map(|piece| piece.ends)
            .all(|end| whole.holds(end))
    };
    let mut rest = chain;
    while !rest.is_empty() {
        let counts: Vec<usize> = (2..=rest.len()).collect();
        let (run, later) =
            rest.split_at(1 + counts.partition_point(|count| is_straight(&rest[..*count])));
        strips.push(spanning(run));
        rest = later;
    }
}

impl Strip {
    fn holds(&self, end: [Vec3; 2]) -> bool {
        self.at(self.share_of(end[0]))
            .iter()
            .zip(end)
            .all(|(own, other)| own.distance(other) <= STRAY)
    }
}
