//! Moving, turning, scaling and mirroring. A block keeps its numbers: scaling it changes its size.

use bevy::math::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::level::{Kind, Marker, Motion, Object, ObjectId, Placement, Shape, limits};

use super::selection::movable;
use super::{Document, Edit, Target};

/// Rounds to a tenth of a millimetre, which hides what arithmetic leaves in the numbers of a file.
pub(crate) fn tidy(vector: Vec3) -> Vec3 {
    ((vector.as_dvec3() * 1e4).round() / 1e4).as_vec3() + 0.0
}

/// Rounds to six figures, for what may be in any unit.
fn tidy_figures(vector: Vec3) -> Vec3 {
    vector.map(|part| format!("{part:.5e}").parse().unwrap_or(part))
}

fn tidy_placement(transform: Affine3A) -> Placement {
    let Placement { at, turn, scale } = Placement::from_transform(transform);
    let turn =
        ((turn * 1e3).round() / 1e3).map(|angle| if angle == -180.0 { 180.0 } else { angle + 0.0 });
    Placement {
        at,
        turn,
        scale: tidy_figures(scale),
    }
}

/// The curved wall whose ends are `span.x` apart and whose middle bulges by `span.y`, and its length.
pub(crate) fn arc(span: Vec2) -> (Shape, f32) {
    let turn = (4.0 * (2.0 * span.y / span.x).atan().to_degrees() * 10.0).round() / 10.0;
    let turn = turn.max(*limits::BEND.start()).min(*limits::BEND.end());
    (
        Shape::CurvedWall(turn),
        turn.to_radians() * span.x / (2.0 * (turn.to_radians() / 2.0).sin()),
    )
}

fn transform_object(object: &mut Object, by: Affine3A) {
    let at = tidy(by.transform_point3(object.placement.at));
    if by.matrix3 == Mat3A::IDENTITY {
        return object.placement.at = at;
    }
    let mut place = Placement {
        at,
        ..tidy_placement(by * object.placement.transform())
    };
    let resize = |size: Vec3| {
        tidy(size * place.scale.abs())
            .map(|side| side.clamp(*limits::SIZE.start(), *limits::SIZE.end()))
    };
    match *object.kind() {
        Kind::Block(mut block) => {
            if let (Shape::CurvedWall(turn), false) =
                (block.shape, place.scale.xz().abs() == Vec2::ONE)
            {
                let (radius, (sin, cos)) = (
                    block.size.x / turn.to_radians(),
                    (turn.to_radians() / 2.0).sin_cos(),
                );
                let (shape, length) =
                    arc(Vec2::new(2.0 * sin, 1.0 - cos) * radius * place.scale.xz().abs());
                (block.shape, block.size.x, block.size.z) = (
                    shape,
                    length / place.scale.x.abs(),
                    block.size.z / place.scale.z.abs(),
                );
            }
            block.size = resize(block.size);
            object.set_block(block);
            let is_symmetric = block.shape != Shape::Wedge && object.parts().is_empty();
            place.scale = if is_symmetric {
                Vec3::ONE
            } else {
                place.scale.signum()
            };
        }
        Kind::Marker(mut marker) => {
            marker
                .size_mut()
                .into_iter()
                .for_each(|size| *size = resize(*size));
            object.set_marker(marker);
            place.scale = Vec3::ONE;
            place.turn *= if marker == Marker::Start {
                Vec3::Y
            } else {
                Vec3::ONE
            };
        }
        _ => {}
    }
    object.placement = place;
    if let Motion::Shuttle(shuttle) = &mut object.motion {
        shuttle.by =
            tidy(by.transform_vector3(shuttle.by).normalize_or_zero() * shuttle.by.length());
    }
}

impl Edit<'_> {
    /// Applies a transform of the world to the selection.
    pub fn transform(&mut self, by: Affine3A) {
        for target in movable(self.selection, self.level())
            .into_iter()
            .filter(|_| by != Affine3A::IDENTITY)
        {
            let parent = target
                .parent(self.level())
                .map(|parent| parent.transform(self.level()));
            let Some(object) = self.object(target.object) else {
                continue;
            };
            let Some(((node, parent), local)) = target
                .node
                .zip(parent)
                .zip(target.node.and_then(|it| object.node_transform(it)))
            else {
                transform_object(object, by);
                continue;
            };
            let change = object.overrides.entry(node).or_default();
            if by.matrix3 == Mat3A::IDENTITY {
                change.at = Some(tidy_figures(
                    (local.translation + parent.matrix3.inverse() * by.translation).into(),
                ));
            } else {
                let Placement { at, turn, scale } =
                    tidy_placement(parent.inverse() * by * parent * local);
                (change.at, change.turn, change.scale) =
                    (Some(tidy_figures(at)), Some(turn), Some(scale));
            }
        }
    }
}

impl Document {
    /// Applies a transform of the world to the selection, as a step.
    pub fn transform(&mut self, name: &'static str, by: Affine3A) {
        self.commit();
        self.preview(name, |edit| edit.transform(by));
        self.commit_transform(by);
    }

    /// Keeps a preview that came to this transform, so that Repeat can make it again.
    pub fn commit_transform(&mut self, by: Affine3A) {
        self.commit();
        self.repeat = self.repeat.map(|so_far| by * so_far);
    }

    /// Turns the selection about the vertical through its middle.
    pub fn turn(&mut self, degrees: f32) {
        self.about_middle(
            "turning",
            Mat3A::from_quat(Quat::from_rotation_y(degrees.to_radians())),
        );
    }

    /// Mirrors the selection along a horizontal axis, through its middle.
    pub fn mirror(&mut self, axis: Vec3) {
        self.about_middle("mirroring", Mat3A::from_diagonal(Vec3::ONE - 2.0 * axis));
    }

    fn about_middle(&mut self, name: &'static str, matrix3: Mat3A) {
        if let Some(middle) = self
            .frame
            .map(|frame| bevy::math::Vec3A::from(frame.center()))
        {
            self.transform(
                name,
                Affine3A {
                    matrix3,
                    translation: middle - matrix3 * middle,
                },
            );
        }
    }

    /// Why the level could not be saved and opened again with an object as it is now, if it could not.
    pub fn beyond_limits(&self, id: ObjectId) -> Option<String> {
        let object = self.level.objects.get(&id)?;
        let changes = || object.overrides.values();
        let mut scales = changes()
            .filter_map(|change| change.scale)
            .chain([object.placement.scale]);
        if !scales.all(|scale| is_within(scale.abs(), &limits::SCALE)) {
            let (least, most) = limits::SCALE.into_inner();
            return Some(format!("A scale must be from {least} to {most}."));
        }
        let bounds = self.bounds_of(Target::from(id));
        let mut places = vec![object.placement.at, bounds.min, bounds.max];
        places.extend(object.motion.shuttle().map(|shuttle| shuttle.by));
        places.extend(self.starts.iter().map(|start| start.position));
        let mut local_places = changes().filter_map(|change| change.at);
        let mut turns = changes()
            .filter_map(|change| change.turn)
            .chain([object.placement.turn]);
        let is_near = places
            .into_iter()
            .all(|place| is_within(place, &limits::PLACE))
            && local_places.all(|place| is_within(place, &limits::LOCAL_PLACE))
            && turns.all(Vec3::is_finite);
        let kilometres = limits::PLACE.end() / 1000.0;
        (!is_near).then(|| format!("Nothing can be more than {kilometres} km from the origin."))
    }

    /// The same for the level as a whole. It looks at every object.
    pub fn too_large(&self) -> Option<String> {
        self.level.check_size(&self.name).err()?;
        let millions = limits::TRIANGLES / 1_000_000;
        Some(format!(
            "A level can't show more than {millions} million triangles."
        ))
    }
}

fn is_within(vector: Vec3, range: &std::ops::RangeInclusive<f32>) -> bool {
    vector.to_array().iter().all(|part| range.contains(part))
}
