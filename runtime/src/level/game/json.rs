//! Entities as exports have them: defaults filled in, and links as the ids of the export.

use serde_json::{Map, Value, json};

use super::{Class, FieldType, FieldValue};
use crate::level::{Level, Object, ObjectId, Start};

impl Level {
    /// One item for each object in play that has a class, for the JSON export.
    #[doc(hidden)]
    pub fn entities_as_json(&self) -> Vec<Value> {
        let mut entities = Vec::new();
        for (&id, object) in self.objects.iter().filter(|(_, it)| it.is_in_play()) {
            let Some(class) = self.class_name_of(object) else {
                continue;
            };
            let place = Start::of(object.placement.transform());
            let mut entity = json!({
                "id": id.number(),
                "class": class,
                "name": object.name,
                "at": place.position.to_array().map(to_thousandths),
                "yaw": to_thousandths(place.yaw),
                "fields": self.fields_as_json(id),
            });
            if let Some(size) = object.volume() {
                let size = size * object.placement.scale.abs();
                entity["size"] = json!(size.to_array().map(to_thousandths));
            }
            entities.push(entity);
        }
        entities
    }

    /// An object's class as the definitions spell it.
    pub(in crate::level) fn class_name_of<'a>(&'a self, object: &'a Object) -> Option<&'a str> {
        let defined = self.definitions().class_of(object);
        defined.map(|it| &*it.name).or(object.class.as_deref())
    }

    /// A value that won't do is given as it is, and a link that leads nowhere is left out.
    pub(in crate::level) fn fields_as_json(&self, id: ObjectId) -> Map<String, Value> {
        let object = &self.objects[&id];
        let definitions = self.definitions();
        let class = definitions.class_of(object);
        let mut fields = Map::new();
        for field in class.into_iter().flat_map(|class| &class.fields) {
            if let Some(default) = &field.default {
                fields.insert(field.name.clone(), default.to_json());
            }
        }
        for (typed, value) in &object.fields {
            let field = class.and_then(|class| class.field(typed));
            let name = field.map_or(typed, |field| &field.name).clone();
            if object.is_link(typed, definitions) {
                let target = self.linked(id, typed);
                fields.extend(target.map(|target| (name, target.number().into())));
            } else {
                let accepted = field.and_then(|field| field.field_type.accept(value).ok());
                fields.insert(name, accepted.as_ref().unwrap_or(value).to_json());
            }
        }
        fields
    }
}

impl Class {
    /// An object's component as `bevy_skein` reads it, if the class names one. Links are left out,
    /// since a file can't hold an `Entity`.
    pub(in crate::level) fn skein_component(&self, object: &Object) -> Option<Value> {
        let type_path = self.component.as_ref()?;
        let mut fields = Map::new();
        for field in &self.fields {
            let reflected = match (&field.field_type, field.value_in(object)) {
                (FieldType::Link(_), _) | (_, None) => continue,
                (FieldType::Color, Some(color)) => reflected_color(&color)?,
                (_, Some(value)) => value.to_json(),
            };
            fields.insert(field.name.clone(), reflected);
        }
        Some(json!({type_path: fields}))
    }
}

fn reflected_color(color: &FieldValue) -> Option<Value> {
    let channels = color.as_color()?;
    let [red, green, blue] = channels.map(|it| f32::from(it) / f32::from(u8::MAX));
    Some(json!({"Srgba": {"red": red, "green": green, "blue": blue, "alpha": 1.0}}))
}

fn to_thousandths(number: f32) -> f64 {
    // Adding zero turns −0 into 0.
    (f64::from(number) * 1e3).round() / 1e3 + 0.0
}
