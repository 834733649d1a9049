//! What an [`Object`] has if it is a block: points, clips and paint.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::polyhedron::Side;
use super::{Block, Clip, Paint, points};
use crate::level::placement::to_four_decimals;
use crate::level::{Kind, Level, NodeId, Object, ObjectId, Preset, Surface, Tags, limits};

/// The parts of a block's geometry that are lists, and so are not in [`Block`] itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub(in crate::level) struct Form {
    pub points: Vec<Vec2>,
    pub clips: Vec<Clip>,
}

impl Form {
    /// The width and depth of the box around the points.
    pub fn extent(&self) -> Vec2 {
        let [min, max] = self.bounds();
        (max - min).max(Vec2::splat(*limits::SIZE.start()))
    }

    pub(super) fn bounds(&self) -> [Vec2; 2] {
        let points = self.points.iter().copied();
        let min = points.clone().reduce(Vec2::min).unwrap_or_default();
        let max = points.reduce(Vec2::max).unwrap_or_default();
        [min, max]
    }

    /// Stretches it about the block's origin. The results are rounded as an editor would type them.
    fn stretch(&mut self, by: Vec3) {
        for point in &mut self.points {
            *point = to_four_decimals((*point * by.xz()).extend(0.0)).truncate();
        }
        for clip in &mut self.clips {
            clip.at = to_four_decimals(clip.at * by);
            clip.normal /= by / by.max_element();
        }
    }
}

impl Object {
    /// Whether a game or an export has it. Cuts and sketches are only means of building.
    pub(crate) fn is_in_play(&self) -> bool {
        let is_cut = self.as_block().is_some_and(Block::is_cut);
        !self.hidden && !is_cut && !self.is_sketch()
    }

    /// Its block, if it is one.
    pub fn as_block(&self) -> Option<&Block> {
        match &self.kind {
            Kind::Block(block) => Some(block),
            _ => None,
        }
    }

    /// Makes it this block. Its points and clips stretch with its size, and a shape that needs other
    /// points gets ones that span the size.
    ///
    /// If it is in a level with rooms or cuts, call [`Level::rebuild_blocks`] afterwards.
    pub fn set_block(&mut self, mut block: Block) {
        let old = self.as_block().copied();
        if old == Some(block) {
            return;
        }
        if self.is_sketch() {
            self.paints.clear();
        }
        if let Some(old) = old
            && old.size != block.size
        {
            self.form.stretch(block.size / old.size);
        }
        match &block.shape.info().points {
            Some(info) => {
                let had_points = !self.form.points.is_empty();
                let is_same_shape = old.is_some_and(|old| old.shape.name() == block.shape.name());
                if !had_points || !is_same_shape && points::fault(info, self.points()).is_some() {
                    self.form.points = (info.spanning)(block.size);
                }
                block.size = with_extent(block.size, &self.form);
            }
            None => self.form.points.clear(),
        }
        self.kind = Kind::Block(block);
        self.build_block();
    }

    /// The outline of a prism or the path of a wall: x and z in its own space, in metres.
    pub fn points(&self) -> &[Vec2] {
        &self.form.points
    }

    /// Replaces its points, if its shape has any. See also [`Object::shape_fault`].
    pub fn set_points(&mut self, points: Vec<Vec2>) {
        if let Kind::Block(block) = &mut self.kind
            && block.shape.info().points.is_some()
        {
            self.form.points = points;
            block.size = with_extent(block.size, &self.form);
            self.build_block();
        }
    }

    /// The planes that a block is clipped by.
    pub fn clips(&self) -> &[Clip] {
        &self.form.clips
    }

    /// Replaces those, if it is a block.
    pub fn set_clips(&mut self, clips: Vec<Clip>) {
        if self.as_block().is_some() {
            self.form.clips = clips;
            self.build_block();
        }
    }

    /// The paint of one of a block's [faces](Block::FACES), or with `None` that of the whole block.
    pub fn paint(&self, face: Option<&str>) -> Option<&Paint> {
        self.as_block()?;
        self.paints.get(face.unwrap_or_default())
    }

    /// Sets or removes that. A name that is not a face's is ignored.
    pub fn set_paint(&mut self, face: Option<&str>, paint: Option<Paint>) {
        let key = match face {
            Some(face) => Block::FACES.into_iter().find(|name| *name == face),
            None => Some(""),
        };
        let Some(key) = key.filter(|_| self.as_block().is_some()) else {
            return;
        };
        match paint {
            Some(paint) => self.paints.insert(key, paint),
            None => self.paints.remove(key),
        };
        self.build_block();
    }

    /// The tags and the preset that the designer has given to one of a block's faces.
    #[doc(hidden)]
    pub fn face_surface(&self, face: &str) -> (Tags, Option<Preset>) {
        let of_face = self.parts.get(face).copied().unwrap_or_default();
        let surface = Surface::default().then(self.surface).then(of_face);
        let tags = surface.tags.tags();
        (tags, surface.preset.filter(|preset| preset.holds_for(tags)))
    }

    /// Why its points or clips make no shape, in a sentence that names it. A block with such a fault
    /// has no geometry, and a level with one is neither saved nor opened.
    pub fn shape_fault(&self) -> Option<String> {
        let info = self.as_block()?.shape.info();
        let clips = self.clips();
        let has_no_plane = |clip: &Clip| {
            let is_near = clip.at.abs().max_element() <= *limits::PLACE.end();
            !(clip.at.is_finite() && is_near) || clip.normal.as_dvec3().try_normalize().is_none()
        };
        let fault = if clips.len() > limits::CLIPS {
            format!("has more than {} clips", limits::CLIPS)
        } else if clips.iter().any(has_no_plane) {
            "has a clip whose `normal` is zero, or whose `at` is out of range".into()
        } else {
            points::fault(info.points.as_ref()?, self.points())?
        };
        Some(format!("{:?} {fault}", self.name))
    }

    /// The name of the face of a block's shape that has this outward normal at this point, both in
    /// the world.
    fn face_at(&self, point: Vec3, normal: Vec3) -> Option<&'static str> {
        let from_world = self.placement.transform().inverse();
        let point = from_world.transform_point3(point);
        let normal = from_world.transform_vector3(normal);
        let index = self.as_block()?.face_index(self.points(), point, normal);
        Some(Block::FACES[index])
    }
}

fn with_extent(size: Vec3, form: &Form) -> Vec3 {
    let extent = form.extent();
    Vec3::new(extent.x, size.y, extent.y)
}

impl Level {
    /// The block that a designer sees at a point of a primitive, and the name of its face there.
    ///
    /// A wall between two rooms is in the model of one, but each side of it is a face of the room
    /// that it looks into. A face that a cut made has no name.
    #[doc(hidden)]
    pub fn block_face_at(
        &self,
        node: NodeId,
        primitive: usize,
        point: Vec3,
        normal: Vec3,
    ) -> Option<(ObjectId, Option<&'static str>)> {
        let object = self.objects.get(&node.object)?;
        let face = object.model.primitives().nth(primitive)?.face?;
        let (id, outward) = match face.side {
            Side::Outside => (node.object, normal),
            Side::Inside => (object.owner_of(&face).unwrap_or(node.object), -normal),
            Side::Reveal => return Some((node.object, None)),
        };
        Some((id, self.objects.get(&id)?.face_at(point, outward)))
    }
}
