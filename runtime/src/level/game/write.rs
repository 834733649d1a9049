//! Writing a `.game.toml`.

use super::read::VERSION;
use super::{Class, Definitions, Field, FieldType, FieldValue};
use crate::level::text::{list, quoted, toml_key};

impl Definitions {
    /// The text of its file. Each model is named just as it is here.
    pub fn to_toml(&self) -> String {
        let mut lines = vec![format!("version = {VERSION}")];
        for class in &self.classes {
            write_class(class, &mut lines);
        }
        lines.join("\n") + "\n"
    }
}

fn write_class(class: &Class, lines: &mut Vec<String>) {
    let key = toml_key(&class.name);
    lines.push(format!("\n[class.{key}]"));
    if !class.about.is_empty() {
        lines.push(format!("about = {}", quoted(&class.about)));
    }
    if let Some(component) = &class.component {
        lines.push(format!("component = {}", quoted(component)));
    }
    if let Some(model) = &class.model {
        lines.push(format!("model = {}", quoted(&model.to_string_lossy())));
    }
    if let Some(size) = class.size {
        lines.push(format!("size = {size}"));
    }
    if let Some(color) = class.color {
        lines.push(format!("color = {}", FieldValue::color(color)));
    }
    if class.is_volume {
        lines.push("volume = true".into());
    }
    if !class.fields.is_empty() {
        lines.push(format!("\n[class.{key}.field]"));
        lines.extend(class.fields.iter().map(field_line));
    }
}

fn field_line(field: &Field) -> String {
    let mut keys = vec![format!("type = {}", quoted(field.field_type.name()))];
    match &field.field_type {
        FieldType::Choice(names) => keys.push(format!("of = {}", list(names))),
        FieldType::Link(Some(class)) => keys.push(format!("to = {}", quoted(class))),
        _ => {}
    }
    if let Some(default) = &field.default {
        keys.push(format!("default = {default}"));
    }
    if let Some(range) = field.field_type.range() {
        let ends = [range.start(), range.end()].map(|end| shortest(*end));
        keys.push(format!("range = {}", FieldValue::List(ends.into())));
    }
    if !field.about.is_empty() {
        keys.push(format!("about = {}", quoted(&field.about)));
    }
    format!("{} = {{ {} }}", toml_key(&field.name), keys.join(", "))
}

/// A whole number is written without a point.
fn shortest(number: f64) -> FieldValue {
    let value = FieldValue::Float(number);
    FieldType::Int(None).accept(&value).unwrap_or(value)
}
