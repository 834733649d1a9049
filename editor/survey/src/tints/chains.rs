//! Joining the pieces of each wall, across triangles and tiles, into a few long strips.
//!
//! Each piece is linked to the one that goes on from its right end. That makes chains, and each
//! chain is then cut where it stops being straight.

use std::sync::Arc;

use glam::Vec3;
use parapet_runtime::world::Bounds;

use super::{MAX_JOINT_GAP, SAME_FACING, Strip, Survey, Tile};
use crate::spatial_grid::SpatialGrid;

/// A strip strays at most this many metres from the pieces that it is made of.
const MAX_STRAY: f32 = 0.04;

impl Survey {
    /// The strips of all that no tag rules out, joined across tiles and triangles. Those that are
    /// shorter than the profile's slit are left out.
    pub(crate) fn strips(&self) -> Vec<Strip> {
        self.strips_of(self.tiles.values())
    }

    /// The same for the tiles that touch a region.
    pub(crate) fn strips_near(&self, region: Bounds) -> Vec<Strip> {
        self.strips_of(self.tiles_near(region).map(|(_, tile)| tile))
    }

    fn strips_of<'a>(&self, tiles: impl Iterator<Item = &'a Arc<Tile>>) -> Vec<Strip> {
        let pieces: Vec<Strip> = tiles.flat_map(|tile| tile.strips()).copied().collect();
        let successors = successors(&pieces);
        let mut is_head = vec![true; pieces.len()];
        for successor in successors.iter().flatten() {
            is_head[*successor] = false;
        }

        let mut strips = Vec::new();
        let mut is_taken = vec![false; pieces.len()];
        let heads = (0..pieces.len()).filter(|index| is_head[*index]);
        // A ring round a tower has no head, so what is left after the heads is begun anywhere.
        for first in heads.chain(0..pieces.len()) {
            let mut chain = Vec::new();
            let mut next = Some(first);
            while let Some(index) = next
                && !is_taken[index]
            {
                is_taken[index] = true;
                chain.push(pieces[index]);
                next = successors[index];
            }
            add_straight_strips(&chain, &mut strips);
        }
        strips.retain(|strip| strip.length() >= self.profile.wall.slit);
        strips
    }
}

/// For each piece, the one that goes on from its right end. No piece follows two others.
fn successors(pieces: &[Strip]) -> Vec<Option<usize>> {
    let left_feet = pieces.iter().map(|piece| piece.left.bottom);
    let lookup = SpatialGrid::new(MAX_JOINT_GAP, left_feet.enumerate());
    let mut is_free = vec![true; pieces.len()];
    let mut successors = Vec::with_capacity(pieces.len());
    for (own, piece) in pieces.iter().enumerate() {
        let gap = |other: usize| pieces[other].left.gap_to(piece.right);
        let successor = lookup
            .near(piece.right.bottom)
            .filter(|other| *other != own && is_free[*other])
            .filter(|other| gap(*other) <= MAX_JOINT_GAP && continues(&pieces[*other], piece))
            .min_by(|a, b| gap(*a).total_cmp(&gap(*b)));
        if let Some(successor) = successor {
            is_free[successor] = false;
        }
        successors.push(successor);
    }
    successors
}

/// Whether `next` is like `piece`, and ends farther to the right.
fn continues(next: &Strip, piece: &Strip) -> bool {
    let advance = (next.right.bottom - piece.right.bottom).dot(piece.rightward());
    next.class == piece.class && next.out.dot(piece.out) > SAME_FACING && advance > 0.0
}

/// Covers a chain of pieces with strips that are each as long as they can be and stay straight.
fn add_straight_strips(chain: &[Strip], strips: &mut Vec<Strip>) {
    let mut rest = chain;
    while !rest.is_empty() {
        // One piece is always straight. A binary search finds how many more can join it.
        let counts: Vec<usize> = (2..=rest.len()).collect();
        let more = counts.partition_point(|count| is_straight(&rest[..*count]));
        let (run, later) = rest.split_at(1 + more);
        strips.push(spanning(run));
        rest = later;
    }
}

/// One strip from the start of a run of pieces to its end. The run is not empty.
fn spanning(run: &[Strip]) -> Strip {
    let first = run[0];
    let last = run[run.len() - 1];
    let weighted_out: Vec3 = run.iter().map(|piece| piece.out * piece.length()).sum();
    Strip {
        class: first.class,
        out: weighted_out.normalize_or(first.out),
        left: first.left,
        right: last.right,
    }
}

fn is_straight(run: &[Strip]) -> bool {
    let whole = spanning(run);
    run.iter()
        .flat_map(|piece| [piece.left, piece.right])
        .all(|end| whole.nearest(end.bottom).gap_to(end) <= MAX_STRAY)
}
