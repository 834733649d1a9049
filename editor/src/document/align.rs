//! Lining things up, and spacing them evenly. Both go by boxes that are square to the world.

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::world::Bounds;

use super::Document;
use super::target::{Target, movable};

/// The part of each thing's box that is lined up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Min,
    Center,
    Max,
}

/// A selected object, node or group.
struct Piece {
    /// Those of its targets that can move, which are none if it is locked.
    targets: Vec<Target>,
    bounds: Bounds,
}

impl Side {
    fn of(self, bounds: Bounds) -> Vec3 {
        match self {
            Self::Min => bounds.min,
            Self::Center => bounds.center(),
            Self::Max => bounds.max,
        }
    }
}

impl Document {
    /// Lines the selected things up with a side of the box round them all or, if some are locked,
    /// round those. Returns whether there are the two things that it takes.
    pub fn align(&mut self, axis: usize, side: Side) -> bool {
        let pieces = self.pieces();
        if pieces.len() < 2 {
            return false;
        }
        let has_locked = pieces.iter().any(Piece::is_locked);
        let guides = pieces.iter().filter(|it| it.is_locked() == has_locked);
        let around = guides
            .map(|it| it.bounds)
            .fold(Bounds::EMPTY, Bounds::union);
        let line = side.of(around)[axis];
        let distances = pieces.iter().map(|it| line - side.of(it.bounds)[axis]);
        self.move_each("aligning", &pieces, axis, distances);
        true
    }

    /// Leaves equal gaps between the selected things. The first and the last stay where they are,
    /// and locked ones are left out. Returns whether there are the three things that it takes.
    pub fn distribute(&mut self, axis: usize) -> bool {
        let mut pieces = self.pieces();
        pieces.retain(|piece| !piece.is_locked());
        pieces.sort_by(|a, b| a.bounds.center()[axis].total_cmp(&b.bounds.center()[axis]));
        let [first, _, .., last] = pieces.as_slice() else {
            return false;
        };
        let span = last.bounds.max[axis] - first.bounds.min[axis];
        let filled: f32 = pieces.iter().map(|it| it.bounds.size()[axis]).sum();
        let gap = (span - filled) / (pieces.len() - 1) as f32;

        // In double precision, so that a row of thousands still ends where it did.
        let mut next = f64::from(first.bounds.min[axis]);
        let mut distances = Vec::new();
        for piece in &pieces[..pieces.len() - 1] {
            distances.push(next as f32 - piece.bounds.min[axis]);
            next += f64::from(piece.bounds.size()[axis] + gap);
        }
        self.move_each("distributing", &pieces, axis, distances);
        true
    }

    fn pieces(&self) -> Vec<Piece> {
        let can_move = movable(&self.selection, &self.level);
        let mut pieces = Vec::new();
        for thing in self.selected_things() {
            let mut targets = thing.targets;
            let boxes = targets.iter().map(|target| self.tight_bounds_of(*target));
            let bounds = boxes.fold(Bounds::EMPTY, Bounds::union);
            targets.retain(|target| can_move.binary_search(target).is_ok());
            pieces.push(Piece { targets, bounds });
        }
        pieces
    }

    /// The box round a target's vertices. That of [`Document::bounds_of`] is padded, and is loose
    /// round what is turned.
    fn tight_bounds_of(&self, target: Target) -> Bounds {
        let nodes = target.nodes(&self.level);
        let mut bounds = Bounds::EMPTY;
        for placed in self.level.placed_nodes_of(target.object) {
            if nodes.contains(&placed.id.node) {
                let vertices = placed.primitives().iter().flat_map(|it| &it.positions);
                let in_world = vertices.map(|vertex| placed.transform.transform_point3(*vertex));
                bounds = bounds.union(Bounds::around(in_world));
            }
        }
        if bounds.is_empty() {
            return self.own_frame(target).aabb();
        }
        bounds
    }

    /// Moves pieces along an axis, each by its own number of metres, as one undo step.
    fn move_each(
        &mut self,
        name: &'static str,
        pieces: &[Piece],
        axis: usize,
        distances: impl IntoIterator<Item = f32>,
    ) {
        self.apply(name, |edit| {
            for (piece, distance) in pieces.iter().zip(distances) {
                if distance == 0.0 {
                    continue;
                }
                let by = Affine3A::from_translation(Vec3::AXES[axis] * distance);
                for target in &piece.targets {
                    edit.transform_target(*target, by);
                }
            }
        });
    }
}

impl Piece {
    fn is_locked(&self) -> bool {
        self.targets.is_empty()
    }
}
