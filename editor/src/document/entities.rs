//! The game's classes, and the fields and links of objects.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parapet_runtime::level::{
    Block, Class, FieldValue, Kind, Link, Model, NamedGame, Object, ObjectId, Shape,
};
use parapet_runtime::world::Bounds;

use super::frame::standing_on_origin;
use super::{Document, Edit};
use crate::colors::team_colors;

/// The colour of a class that gives none, and of one that is not defined, in sRGB.
const USUAL_COLOR: [u8; 3] = [0x9f, 0x8f, 0xe0];

/// How the editor shows the entities of each class. Nothing collides with these.
#[derive(Clone, Default)]
pub(super) struct StandIns {
    /// The models that classes name, as they have been read.
    models: HashMap<PathBuf, Arc<Model>>,
    /// By the name of the class.
    of_classes: HashMap<String, StandIn>,
}

#[derive(Clone)]
struct StandIn {
    object: Object,
    bounds: Bounds,
}

impl StandIn {
    fn of(class: &Class, model: Option<&Arc<Model>>) -> Self {
        let object = match model {
            Some(model) => Object::new(&class.name, model.clone()),
            None => {
                let mut block = Block::new(Shape::Box, class.size.unwrap_or(Class::USUAL_SIZE));
                block.color = class.color.unwrap_or(USUAL_COLOR);
                Object::block(&class.name, block)
            }
        };
        let mut points = Vec::new();
        for placed in object.nodes_in_place() {
            let positions = placed.primitives().iter().flat_map(|it| &it.positions);
            points.extend(positions.map(|point| placed.transform.transform_point3(*point)));
        }
        let bounds = Some(Bounds::around(points)).filter(|bounds| !bounds.is_empty());
        Self {
            bounds: bounds.unwrap_or(standing_on_origin(Class::USUAL_SIZE)),
            object,
        }
    }
}

impl Edit<'_> {
    /// Sets a field or, given `None`, reverts it. For a member, that is an override in its copy.
    pub fn set_field(&mut self, id: ObjectId, name: &str, value: Option<FieldValue>) {
        let Some((holder, inner)) = self.holder_along(&self.level().path_to(id)) else {
            return;
        };
        if inner.is_empty() {
            holder.set_field(name, value);
        } else {
            let mut overridden = holder.member_override(&inner);
            overridden.set_field(name, value);
            holder.set_member_override(inner, overridden);
        }
    }

    /// Applies `change` to every link in the file that is being edited.
    pub(super) fn change_links(&mut self, change: impl Fn(&[u32]) -> Option<Vec<u32>>) {
        let mut changed = Vec::new();
        for (id, object) in self.scope().objects(self.level()) {
            if object.fields.is_empty() && object.member_overrides().is_empty() {
                continue;
            }
            let mut object = object.clone();
            if object.change_links(self.level().definitions(), &change) {
                changed.push((id, object));
            }
        }
        for (id, object) in changed {
            self.put(id, Some(object));
        }
    }
}

impl Document {
    /// The selected objects that are whole, unlocked and within what is being edited.
    pub fn selected_whole(&self) -> Vec<ObjectId> {
        let whole = self.selection.iter().filter(|it| it.node.is_none());
        let unlocked = whole.filter(|target| !target.is_locked(&self.level));
        let ids = unlocked.map(|target| target.object);
        ids.filter(|id| self.scope.contains(&self.level, *id))
            .collect()
    }

    /// Previews a value for a field of the selected objects or, given `None`, its default.
    pub fn preview_field(&mut self, name: &str, value: Option<FieldValue>) {
        self.preview_field_with(name, |_| value.clone());
    }

    /// The same, with a value that depends on the object.
    pub fn preview_field_with(
        &mut self,
        name: &str,
        value_for: impl Fn(&Object) -> Option<FieldValue>,
    ) {
        let ids = self.selected_whole();
        if self.previewed_field != name {
            self.commit();
            self.previewed_field = name.into();
        }
        self.preview("setting a field", |edit| {
            for id in ids {
                let value = edit.level().objects.get(&id).and_then(&value_for);
                edit.set_field(id, name, value);
            }
        });
    }

    /// Points a link field of some objects at another or, given `None`, at nothing.
    pub fn link(&mut self, from: &[ObjectId], field: &str, to: Option<ObjectId>) {
        let link = to.and_then(|to| self.scope.link_to(&self.level, to));
        self.apply("linking", |edit| {
            for &id in from {
                // With no override, a member would go back to the link that its prefab has.
                let is_own = edit.scope().owns(&edit.level().objects[&id]);
                let link = link.clone().or((!is_own).then(|| Link(Vec::new())));
                edit.set_field(id, field, link.map(FieldValue::from));
            }
        });
    }

    /// Whether reverting a field would change anything: the file that is being edited states it.
    pub fn states_field(&self, id: ObjectId, name: &str) -> bool {
        match self.override_of(id) {
            Some(overridden) => overridden.has_field(name),
            None => self.level.objects[&id].field(name).is_some(),
        }
    }

    /// Has the level name a definitions file, or none.
    pub fn name_game(&mut self, game: Option<NamedGame>) {
        self.apply("choosing the game", |edit| edit.name_game(game));
    }

    /// Reads the definitions again. This is no undo step, since the level's own file doesn't change.
    pub fn reload_game(&mut self) {
        let reopened = self.level.game().map(NamedGame::reopened);
        self.level.name_game(reopened);
        self.show_classes_anew();
    }

    /// The files of the classes' models.
    pub fn class_models(&self) -> impl Iterator<Item = &Path> {
        let classes = self.level.definitions().classes.iter();
        classes.filter_map(|class| class.model.as_deref())
    }

    /// Takes in a model that has been read, if a class names it.
    pub fn offer_class_model(&mut self, path: &Path, model: &Arc<Model>) {
        if self.class_models().any(|wanted| wanted == path) {
            self.stand_ins.models.insert(path.into(), model.clone());
            self.show_classes_anew();
        }
    }

    fn show_classes_anew(&mut self) {
        let entities = self.make_stand_ins();
        self.begin_revision(entities);
        self.frame = self.frame_of(&self.selection);
    }

    /// Returns the objects that they may stand in for.
    pub(super) fn make_stand_ins(&mut self) -> Vec<ObjectId> {
        let StandIns { models, of_classes } = &mut self.stand_ins;
        of_classes.clear();
        for class in &self.level.definitions().classes {
            let model = class.model.as_ref().and_then(|path| models.get(path));
            of_classes.insert(class.name.clone(), StandIn::of(class, model));
        }
        let objects = self.level.objects.iter();
        let entities = objects.filter(|(_, it)| matches!(it.kind(), Kind::Entity { .. }));
        entities.map(|(id, _)| *id).collect()
    }

    fn stand_in(&self, object: &Object) -> Option<&StandIn> {
        let is_point = matches!(object.kind(), Kind::Entity { size: None, .. });
        let class = self.level.definitions().class_of(object);
        self.stand_ins
            .of_classes
            .get(&class.filter(|_| is_point)?.name)
    }

    pub fn has_stand_in(&self, entity: &Object) -> bool {
        self.stand_in(entity).is_some()
    }

    /// What to draw in the place of an entity that is no volume, if its class is defined.
    pub fn stand_in_for(&self, entity: &Object) -> Option<Object> {
        let mut object = self.stand_in(entity)?.object.clone();
        object.placement = entity.placement;
        object.hidden = entity.hidden;
        Some(object)
    }

    /// The box round an entity, in its own space.
    pub(super) fn entity_bounds(&self, entity: &Object) -> Bounds {
        let size = entity.volume().unwrap_or(Class::USUAL_SIZE);
        let stand_in = self.stand_in(entity);
        stand_in.map_or(standing_on_origin(size), |it| it.bounds)
    }

    /// The colour of an object's class, in sRGB.
    pub fn class_color(&self, object: &Object) -> [u8; 3] {
        let class = self.level.definitions().class_of(object);
        class.and_then(|it| it.color).unwrap_or(USUAL_COLOR)
    }

    /// The colour that stands for a marker or an entity, in sRGB.
    pub fn pin_color(&self, object: &Object) -> [u8; 3] {
        let name = object.team.as_deref();
        let team = name.and_then(|name| self.teams.iter().position(|it| it.is_named(name)));
        match (team, object.kind()) {
            (Some(team), _) => team_colors(&self.teams)[team],
            (None, Kind::Marker(marker)) => marker.color(),
            _ => self.class_color(object),
        }
    }
}
