//! Giving what stands of a block its materials and tags, which makes its model.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Affine3A;

use super::paint::project;
use super::polyhedron::{Label, Side};
use super::solid::Triangle;
use super::{Block, Paint};
use crate::level::{Material, Mesh, Model, Node, Object, ObjectId, Primitive, Surface};

/// What the triangles of one of a block's primitives have in common.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BlockFace {
    /// How they came to be.
    pub side: Side,
    /// The outfit that they take their material or tags from. It is no id, so that copies of a
    /// prefab can share the mesh.
    outfit: usize,
    /// Whether they are the outside of a room's walls.
    pub(in crate::level) is_room_exterior: bool,
    /// The name of the block's own face that they are, if that has a material or tags of its own.
    /// Otherwise it is empty.
    pub(in crate::level) part: &'static str,
    /// The owner's preset and tags, which replace the block's.
    pub(in crate::level) surface: Option<Surface>,
}

/// All that decides how a block's faces look.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Wardrobe {
    /// The block's own, and then one for each neighbour in its recipe.
    outfits: Vec<Outfit>,
    /// From the block's space to that of its file. Only paint depends on it.
    projection: Option<Affine3A>,
    is_room: bool,
}

/// The look and the tags of one block.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Outfit {
    /// Set if the block is a neighbour.
    owner: Option<ObjectId>,
    color: [u8; 3],
    surface: Surface,
    parts: BTreeMap<String, Surface>,
    paints: BTreeMap<&'static str, Paint>,
    /// The addresses of the paints' materials, which change when a picture is read again.
    pictures: Vec<usize>,
    /// Whether the faces that it makes are wholly its own, as those inside a room are.
    is_complete: bool,
}

/// The triangles that share a primitive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    outfit: usize,
    part: &'static str,
    side: Side,
}

impl Outfit {
    /// That of the block that is dressed.
    pub fn own(object: &Object, block: &Block) -> Self {
        let materials = object.paints.values().map(Paint::material);
        Self {
            owner: None,
            color: block.color,
            surface: object.surface,
            parts: object.parts.clone(),
            paints: object.paints.clone(),
            pictures: materials.map(|it| Arc::as_ptr(it) as usize).collect(),
            is_complete: true,
        }
    }

    /// That of a room or a cut that makes faces in another block.
    pub fn of_neighbour(id: ObjectId, object: &Object, block: &Block, is_complete: bool) -> Self {
        let mut outfit = Self {
            owner: Some(id),
            is_complete,
            ..Self::own(object, block)
        };
        if !is_complete && !block.is_cut() {
            // A room that is only drawn, or only collides, must not make a wall of another so.
            outfit.surface = Surface::default();
            outfit.parts.clear();
        }
        outfit
    }

    /// Whether they are equal but for their owners.
    fn looks_like(&self, other: &Self) -> bool {
        let Self {
            owner: _,
            color,
            surface,
            parts,
            paints,
            pictures,
            is_complete,
        } = self;
        *color == other.color
            && *surface == other.surface
            && *parts == other.parts
            && *paints == other.paints
            && *pictures == other.pictures
            && *is_complete == other.is_complete
    }

    /// Tells apart neighbours whose geometry is the same.
    pub fn sort_key(&self) -> String {
        let mut key = format!("{:?}{:?}{:?}", self.surface, self.parts, self.color);
        for (face, paint) in &self.paints {
            key += &format!("{face}{:?}{}", paint.source, paint.size);
        }
        key
    }

    /// The name of a face if it differs from the rest of the block, or else nothing.
    fn part(&self, face: usize) -> &'static str {
        let name = Block::FACES[face];
        let differs = self.parts.contains_key(name) || self.paints.contains_key(name);
        if differs { name } else { "" }
    }

    fn paint(&self, part: &str) -> Option<&Paint> {
        self.paints.get(part).or(self.paints.get(""))
    }

    /// The preset and tags that it gives to a face of another block.
    fn lent_surface(&self, part: &str) -> Option<Surface> {
        let of_part = self.parts.get(part).copied().unwrap_or_default();
        let surface = Surface::default().then(self.surface).then(of_part);
        (self.is_complete || surface != Surface::default()).then_some(surface)
    }
}

impl Wardrobe {
    pub fn new(object: &Object, block: &Block, neighbours: Vec<Outfit>) -> Self {
        let mut outfits = vec![Outfit::own(object, block)];
        outfits.extend(neighbours);
        let is_painted = outfits.iter().any(|outfit| !outfit.paints.is_empty());
        // Every copy of a prefab is painted as the prefab is.
        let placement = object.member().map_or(object.placement, |it| it.original);
        Self {
            outfits,
            projection: is_painted.then(|| placement.transform()),
            is_room: block.room().is_some(),
        }
    }

    /// The neighbours that it has outfits of.
    pub fn owners(&self) -> impl Iterator<Item = ObjectId> {
        self.outfits.iter().filter_map(|outfit| outfit.owner)
    }

    /// The neighbour that a face takes its material or tags from, if any.
    pub fn owner_of(&self, face: &BlockFace) -> Option<ObjectId> {
        self.outfits.get(face.outfit)?.owner
    }

    /// Whether both give the same model, whichever objects their neighbours are.
    pub fn looks_like(&self, other: &Self) -> bool {
        let mut pairs = self.outfits.iter().zip(&other.outfits);
        self.projection == other.projection
            && self.is_room == other.is_room
            && self.outfits.len() == other.outfits.len()
            && pairs.all(|(own, other)| own.looks_like(other))
    }

    /// The same with no paint, if it has any.
    pub fn without_paint(&self) -> Option<Self> {
        self.projection?;
        let mut outfits = self.outfits.clone();
        for outfit in &mut outfits {
            outfit.paints.clear();
        }
        Some(Self {
            outfits,
            projection: None,
            ..*self
        })
    }

    /// The block's own outfit, and then one for each neighbour in its recipe.
    pub fn outfits(&self) -> &[Outfit] {
        &self.outfits
    }

    /// Faces that look and behave alike share a primitive, so most blocks are drawn in one go.
    pub fn model(&self, triangles: &[(Triangle, Label)]) -> Model {
        let mut primitives: BTreeMap<Group, Primitive> = BTreeMap::new();
        for (triangle, label) in triangles {
            let group = self.group_of(*label);
            let primitive = primitives
                .entry(group)
                .or_insert_with(|| self.empty_primitive(group));
            let first = primitive.positions.len() as u32;
            primitive.positions.extend(triangle);
            primitive.triangles.push([first, first + 1, first + 2]);
            if let Some(paint) = self.paint_of(group)
                && let Some(projection) = self.projection
            {
                primitive.uvs[0].extend(project(*triangle, projection, paint.repeat()));
            }
        }
        let mesh = Mesh {
            primitives: primitives.into_values().collect(),
            ..Mesh::default()
        };
        let node = Node {
            mesh: (!triangles.is_empty()).then(|| Arc::new(mesh)),
            ..Node::default()
        };
        Model {
            nodes: vec![node],
            ..Model::default()
        }
    }

    fn group_of(&self, label: Label) -> Group {
        let outfit = &self.outfits[label.block];
        let part = outfit.part(label.face);
        let has_its_own = outfit.paint(part).is_some() || outfit.lent_surface(part).is_some();
        let (outfit, part) = if has_its_own {
            (label.block, part)
        } else {
            (0, "")
        };
        Group {
            outfit,
            part,
            side: label.side,
        }
    }

    fn paint_of(&self, group: Group) -> Option<&Paint> {
        let outfit = &self.outfits[group.outfit];
        let fallback = self.outfits[0].paint("").filter(|_| !outfit.is_complete);
        outfit.paint(group.part).or(fallback)
    }

    fn empty_primitive(&self, group: Group) -> Primitive {
        let outfit = &self.outfits[group.outfit];
        let is_own = outfit.owner.is_none();
        let face = BlockFace {
            side: group.side,
            outfit: group.outfit,
            is_room_exterior: self.is_room && group.side == Side::Outside,
            part: if is_own { group.part } else { "" },
            surface: outfit.lent_surface(group.part).filter(|_| !is_own),
        };
        let colored = if outfit.is_complete {
            outfit
        } else {
            &self.outfits[0]
        };
        let material = match self.paint_of(group) {
            Some(paint) => paint.material.clone(),
            None => Arc::new(Material {
                name: face.part.into(),
                ..Material::block(colored.color)
            }),
        };
        Primitive {
            material,
            face: Some(face),
            ..Primitive::default()
        }
    }
}
