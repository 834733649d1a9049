//! What is selected, what a click means, and the box around it.

use std::collections::BTreeSet;

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::level::{Kind, Level, NodeId, Placement, Shape};
use parapet_runtime::world::Bounds;

use super::{Document, Target};

pub(crate) type Selection = BTreeSet<Target>;

/// An import that is at most this many metres across is a piece, which a click takes whole. A larger one is scenery.
pub(crate) const PIECE: f32 = 10.0;

/// Whether an origin lies within its thing's box, or all but, and so will do as a pivot.
pub(crate) fn is_pivot(origin: Vec3, bounds: Bounds) -> bool {
    bounds.grown(bounds.size() * 0.01).contains(origin)
}

/// A box that may be turned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Frame {
    /// From the box's space to the world. It doesn't scale.
    pub space: Affine3A,
    pub bounds: Bounds,
}

impl Frame {
    pub fn center(&self) -> Vec3 {
        self.space.transform_point3(self.bounds.center())
    }

    pub fn corners(&self) -> [Vec3; 8] {
        self.bounds
            .corners()
            .map(|corner| self.space.transform_point3(corner))
    }

    /// The box around it that is not turned.
    pub fn upright(&self) -> Bounds {
        Bounds::around(self.corners())
    }
}

/// The selected things that an edit may move, without those that go with a selected parent.
pub(super) fn movable(selection: &Selection, level: &Level) -> Vec<Target> {
    let is_top = |target: &Target| {
        !target
            .lineage(level)
            .skip(1)
            .any(|above| selection.contains(&above))
    };
    selection
        .iter()
        .copied()
        .filter(|target| is_top(target) && !target.is_locked(level))
        .collect()
}

impl Document {
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The selected thing, if there is exactly one.
    pub fn selected(&self) -> Option<Target> {
        self.selection
            .first()
            .copied()
            .filter(|_| self.selection.len() == 1)
    }

    pub fn select(&mut self, targets: impl IntoIterator<Item = Target>) {
        self.apply("selecting", |edit| {
            *edit.selection = targets.into_iter().collect()
        });
    }

    /// Adds things to the selection or, if they are all in it, takes them out.
    pub fn toggle(&mut self, targets: Selection) {
        let now = if self.selection.is_superset(&targets) {
            &self.selection - &targets
        } else {
            &self.selection | &targets
        };
        self.select(now);
    }

    /// Whether a node is selected, or inside something that is.
    pub fn is_selected(&self, node: NodeId) -> bool {
        Target::from(node)
            .lineage(&self.level)
            .any(|target| self.selection.contains(&target))
    }

    /// Whether anything is selected that is not locked.
    pub fn can_change(&self) -> bool {
        self.selection
            .iter()
            .any(|target| !target.is_locked(&self.level))
    }

    /// The smallest thing that a node can be selected as.
    pub fn target_of(&self, id: NodeId) -> Target {
        let several = self
            .level
            .objects
            .get(&id.object)
            .is_some_and(|object| object.model().nodes.len() > 1);
        Target {
            object: id.object,
            node: several.then_some(id.node),
        }
    }

    /// Whether the nodes of an object are picked one by one, as those of a whole imported level are.
    pub fn is_scenery(&self, whole: Target) -> bool {
        let object = self.level.objects.get(&whole.object);
        object.is_some_and(|object| object.group.is_none() && object.model().nodes.len() > 1)
            && self.bounds_of(whole).size().max_element() > PIECE
    }

    /// What a click on something selects: a node of scenery, or else its whole object and that one's group.
    pub fn picked_with(&self, target: Target) -> Selection {
        let whole = Target::from(target.object);
        if self.is_scenery(whole) {
            [target].into()
        } else {
            self.with_groups([whole].into())
        }
    }

    /// Some things, and all that shares a group with one of them.
    pub fn with_groups(&self, mut targets: Selection) -> Selection {
        let groups: BTreeSet<&String> = targets
            .iter()
            .filter_map(|target| self.level.objects.get(&target.object)?.group.as_ref())
            .collect();
        let members = self.level.objects.iter().filter(|(_, it)| {
            it.group
                .as_ref()
                .is_some_and(|group| groups.contains(group))
        });
        targets.extend(members.map(|(id, _)| Target::from(*id)));
        targets
    }

    pub fn frame(&self) -> Option<Frame> {
        self.frame
    }

    /// The middle of the selected thing in its own space, if its origin lies outside it and so is no pivot to turn it by.
    pub fn stray_middle(&self) -> Option<Vec3> {
        let (frame, own) = (self.frame?, self.selected()?.transform(&self.level));
        let is_stray = !is_pivot(Vec3::ZERO, frame.bounds);
        Some(own.inverse().transform_point3(frame.center()))
            .filter(|middle| is_stray && middle.is_finite())
    }

    /// The box around a target's geometry or, if it has none, its origin.
    pub fn bounds_of(&self, target: Target) -> Bounds {
        let boxes = target.nodes(&self.level).filter_map(|node| {
            self.world.bounds_of(NodeId {
                object: target.object,
                node,
            })
        });
        boxes
            .reduce(Bounds::union)
            .unwrap_or_else(|| self.own_frame(target).upright())
    }

    /// The box around one thing, turned as that is.
    pub fn own_frame(&self, target: Target) -> Frame {
        let transform = target.transform(&self.level);
        let place = Placement::from_transform(transform);
        let space = Placement {
            scale: Vec3::ONE,
            ..place
        }
        .transform();
        let sized = |size: Vec3| {
            let size = size * place.scale.abs();
            Bounds {
                min: size.with_y(0.0) / -2.0,
                max: size * Vec3::new(0.5, 1.0, 0.5),
            }
        };
        let geometry = || {
            let corners = |node: usize| {
                let id = NodeId {
                    object: target.object,
                    node,
                };
                let (bounds, into) = (
                    self.world.mesh_bounds_of(id)?,
                    space.inverse() * Target::from(id).transform(&self.level),
                );
                Some(Bounds::around(
                    bounds.corners().map(|corner| into.transform_point3(corner)),
                ))
            };
            target
                .nodes(&self.level)
                .filter_map(corners)
                .reduce(Bounds::union)
                .unwrap_or(sized(Vec3::ZERO))
        };
        let bounds = match self
            .level
            .objects
            .get(&target.object)
            .map(|object| object.kind())
        {
            Some(Kind::Block(block)) if !matches!(block.shape, Shape::CurvedWall(_)) => {
                sized(block.size)
            }
            Some(Kind::Marker(marker)) => sized(marker.size().unwrap_or_default()),
            _ => geometry(),
        };
        Frame { space, bounds }
    }

    /// The box around the objects of another level, such as one that is about to be pasted.
    pub fn frame_around(&self, level: &Level) -> Frame {
        let other = Self {
            world: self.world.updated(level, &self.profile),
            level: level.clone(),
            ..Self::default()
        };
        let all = other.frame_of(&level.objects.keys().map(|id| Target::from(*id)).collect());
        all.unwrap_or(Frame {
            space: Affine3A::IDENTITY,
            bounds: Bounds::around([Vec3::ZERO]),
        })
    }

    pub(super) fn frame_of(&self, selection: &Selection) -> Option<Frame> {
        if selection.len() == 1 {
            return selection.first().map(|target| self.own_frame(*target));
        }
        let bounds = selection
            .iter()
            .map(|target| self.bounds_of(*target))
            .reduce(Bounds::union)?;
        Some(Frame {
            space: Affine3A::IDENTITY,
            bounds,
        })
    }
}
