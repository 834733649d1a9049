//! One thing in a level: a block, a marker, an entity or an import.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::block::{Built, Form};
use super::{Block, FieldValue, Import, Marker, Member, Model, Motion, Paint, Placement, Surface};

/// A model placed in a level.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Object {
    /// What the designer calls it.
    pub name: String,
    /// Its place in the world.
    pub placement: Placement,
    /// The preset and tags for all of it. They overrule the model's own.
    pub surface: Surface,
    /// How it moves in play.
    pub motion: Motion,
    /// Objects with the same group are selected together. Where groups nest, it is the outermost.
    pub group: Option<String>,
    /// Whether it is left out: it is not drawn, doesn't collide and has no effect in play.
    pub hidden: bool,
    /// Whether the editor keeps it from being picked and moved.
    pub locked: bool,
    /// The keys of the problems with it that the designer has dismissed.
    pub dismissed: BTreeSet<String>,
    /// The team that it belongs to, such as that which spawns at a start.
    pub team: Option<String>,
    /// The designer's changes to single nodes of the model, by index.
    pub overrides: BTreeMap<usize, NodeOverride>,
    /// The game's own class that it has, if any.
    pub class: Option<String>,
    /// The values that the level gives the fields of that class. The others have their defaults.
    pub fields: BTreeMap<String, FieldValue>,
    /// The fields that were links in the file that it was imported from.
    pub(super) imported_links: Vec<String>,
    pub(super) member: Option<Arc<Member>>,
    /// Whether its level has made its members. Until then an import shows their geometry itself.
    pub(super) is_expanded: bool,
    /// The groups within `group` that it is in, outermost first.
    pub(super) inner_groups: Vec<String>,
    pub(super) parts: BTreeMap<String, Surface>,
    pub(super) kind: Kind,
    pub(super) form: Form,
    /// By the name of a block's face. That of the whole block has an empty name, as has the
    /// picture of a sketch.
    pub(super) paints: BTreeMap<&'static str, Paint>,
    /// What a block's model was made from, unless that is only its own shape.
    pub(crate) built: Option<Arc<Built>>,
    pub(super) model: Arc<Model>,
}

/// What an object's model is made from.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// A game's code made it, so it can't be saved.
    #[default]
    Code,
    /// A few numbers.
    Block(Block),
    /// Nothing: a marker has no geometry.
    Marker(Marker),
    /// A glTF file, a Quake map or a prefab.
    Import(Import),
    /// Nothing: it is only a place for one of the game's classes.
    #[non_exhaustive]
    Entity {
        /// Its box in metres, if it is a volume.
        size: Option<Vec3>,
    },
}

/// A designer's change to one node of an import, which itself stays as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct NodeOverride {
    /// Replaces the node's place relative to its parent.
    pub at: Option<Vec3>,
    /// Replaces its turn, as in [`Placement::turn`].
    pub turn: Option<Vec3>,
    /// Replaces its scale.
    pub scale: Option<Vec3>,
    /// The preset and tags for the node and its children. They overrule the model's own.
    pub surface: Surface,
    /// Whether the node and its children are left out.
    pub hidden: bool,
    /// If any node has this, all are left out but those that do and their children.
    pub only: bool,
}

impl NodeOverride {
    /// The node's place relative to its parent, given the one that its file has.
    pub(super) fn applied_to(&self, own: Affine3A) -> Affine3A {
        let at = self.at.unwrap_or(own.translation.into());
        // Taking the transform apart would lose any shear, so a mere move leaves the rest alone.
        if self.turn.is_none() && self.scale.is_none() {
            return Affine3A {
                translation: at.into(),
                ..own
            };
        }
        let own = Placement::from_transform(own);
        let changed = Placement {
            at,
            turn: self.turn.unwrap_or(own.turn),
            scale: self.scale.unwrap_or(own.scale),
        };
        changed.transform()
    }
}

impl Object {
    /// The marker that it is and where, unless it is hidden.
    pub(crate) fn shown_marker(&self) -> Option<(Marker, Affine3A)> {
        match self.kind {
            Kind::Marker(marker) if !self.hidden => Some((marker, self.placement.transform())),
            _ => None,
        }
    }

    /// Places a model at the origin.
    pub fn new(name: impl Into<String>, model: Arc<Model>) -> Self {
        Self {
            name: name.into(),
            model,
            ..Self::default()
        }
    }

    /// Places a block at the origin.
    pub fn block(name: impl Into<String>, block: Block) -> Self {
        let mut object = Self {
            name: name.into(),
            ..Self::default()
        };
        object.set_block(block);
        object
    }

    /// Places a marker at the origin.
    pub fn marker(name: impl Into<String>, marker: Marker) -> Self {
        Self {
            name: name.into(),
            kind: Kind::Marker(marker),
            ..Self::default()
        }
    }

    /// What its model is made from.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Its import, if it is one.
    pub fn as_import(&self) -> Option<&Import> {
        if let Kind::Import(import) = &self.kind {
            Some(import)
        } else {
            None
        }
    }

    /// Its import, if that gave nothing to show, as when the file is missing.
    #[doc(hidden)]
    pub fn unread_import(&self) -> Option<&Import> {
        self.as_import().filter(|_| self.model.is_empty())
    }

    /// Its geometry. That of a block is what stands of it.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Makes it this marker. An image that stays one keeps its picture.
    pub fn set_marker(&mut self, marker: Marker) {
        let picture = self.sketch_picture().cloned();
        self.kind = Kind::Marker(marker);
        self.forget_block();
        if let Some(picture) = picture {
            self.set_sketch_picture(picture);
        }
        self.model = Arc::default();
    }

    /// Drops what only a block has.
    pub(super) fn forget_block(&mut self) {
        self.form = Form::default();
        self.paints.clear();
        self.built = None;
    }

    /// The surfaces of single faces of a block, or of materials of an import, by name. They
    /// overrule all else.
    pub fn parts(&self) -> &BTreeMap<String, Surface> {
        &self.parts
    }

    /// Sets the surface of one face or material.
    pub fn set_part(&mut self, name: &str, surface: Surface) {
        let count = self.parts.len();
        if surface == Surface::default() {
            self.parts.remove(name);
        } else {
            self.parts.insert(name.into(), surface);
        }
        // A face with a surface of its own is a primitive of its own.
        if self.parts.len() != count {
            self.build_block();
        }
    }

    /// The place of a node relative to its parent, as the designer left it.
    pub fn node_transform(&self, node: usize) -> Option<Affine3A> {
        let own = self.model.nodes.get(node)?.transform;
        match self.overrides.get(&node) {
            Some(change) => Some(change.applied_to(own)),
            None => Some(own),
        }
    }
}

/// A name without its number, as "Crate" is of "Crate 2". That of `rock_03` is part of the name.
#[doc(hidden)]
pub fn stem_of(name: &str) -> &str {
    match name.rsplit_once(' ') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => name,
    }
}

impl PartialEq for Object {
    /// Imported geometry is equal only if it is shared.
    fn eq(&self, other: &Self) -> bool {
        let Self {
            name,
            placement,
            surface,
            motion,
            group: _,
            inner_groups: _,
            hidden,
            locked,
            dismissed,
            team,
            overrides,
            class,
            fields,
            imported_links: _,
            member,
            is_expanded: _,
            parts,
            kind,
            form,
            paints,
            built: _,
            model,
        } = self;
        let is_made_from_kind =
            matches!(kind, Kind::Block(_) | Kind::Marker(_) | Kind::Entity { .. });
        *name == other.name
            && *placement == other.placement
            && *surface == other.surface
            && *motion == other.motion
            && self.group_path().eq(other.group_path())
            && *hidden == other.hidden
            && *locked == other.locked
            && *dismissed == other.dismissed
            && *team == other.team
            && *overrides == other.overrides
            && *class == other.class
            && *fields == other.fields
            && *member == other.member
            && *parts == other.parts
            && *kind == other.kind
            && *form == other.form
            && *paints == other.paints
            && (is_made_from_kind || Arc::ptr_eq(model, &other.model))
    }
}
