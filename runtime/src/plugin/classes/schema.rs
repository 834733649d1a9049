//! Between reflected Rust values and the fields of a class.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy::reflect::attributes::CustomAttributes;
use bevy::reflect::enums::{DynamicEnum, VariantType};
use bevy::reflect::{ReflectRef, TypeInfo};
use bevy_color::{Color, ColorToPacked};

use super::{About, LinkTo, ShownAs};
use crate::level::{Class, Field, FieldType, FieldValue};

/// Runs a block with `$T` as each of Rust's integer types in turn.
macro_rules! for_each_integer {
    ($T:ident => $body:block) => {
        for_each_integer!($T => $body; i8, i16, i32, i64, isize, u8, u16, u32, u64, usize)
    };
    ($T:ident => $body:block; $($each:ty),*) => {
        $({
            type $T = $each;
            $body
        })*
    };
}

/// The class that a component stands for. `default` is the component's own.
pub(super) fn class_of(name: &str, info: &TypeInfo, default: &dyn PartialReflect) -> Class {
    let mut class = Class {
        name: name.into(),
        component: Some(info.type_path().into()),
        ..Class::default()
    };
    let (Ok(info), ReflectRef::Struct(default)) = (info.as_struct(), default.reflect_ref()) else {
        warn!("The class {name:?} has no fields, since it is no struct with named ones.");
        return class;
    };
    class.about = about(info.custom_attributes());
    if let Some(shown) = info.custom_attributes().get::<ShownAs>() {
        show_as(&mut class, *shown);
    }
    for field in info.iter() {
        let attributes = field.custom_attributes();
        let value = default.field(field.name());
        let Some((field_type, default)) = value.and_then(|it| describe(it, attributes)) else {
            continue;
        };
        class.fields.push(Field {
            name: field.name().into(),
            about: about(attributes),
            // The editor would refuse a file whose default is out of its own range.
            default: default.and_then(|it| field_type.accept(&it).ok().or(field_type.zero())),
            field_type,
        });
    }
    class
}

fn about(attributes: &CustomAttributes) -> String {
    attributes.get::<About>().map_or("", |it| it.0).into()
}

fn show_as(class: &mut Class, shown: ShownAs) {
    match shown {
        ShownAs::Model(file) => class.model = Some(file.into()),
        ShownAs::Box(size, color) | ShownAs::Volume(size, color) => {
            class.size = Some(size);
            class.color = Some(srgb(color));
            class.is_volume = matches!(shown, ShownAs::Volume(..));
        }
    }
}

fn srgb(color: Color) -> [u8; 3] {
    color.to_srgba().to_u8_array_no_alpha()
}

/// The type of field that a Rust value can be, and that value. A link has none.
fn describe(
    value: &dyn PartialReflect,
    attributes: &CustomAttributes,
) -> Option<(FieldType, Option<FieldValue>)> {
    if value.represents::<Entity>() || value.represents::<Option<Entity>>() {
        let class = attributes.get::<LinkTo>().map(|it| it.0.into());
        return Some((FieldType::Link(class), None));
    }
    let (field_type, value) =
        describe_number(value, attributes).or_else(|| describe_other(value))?;
    Some((field_type, Some(value)))
}

fn describe_number(
    value: &dyn PartialReflect,
    attributes: &CustomAttributes,
) -> Option<(FieldType, FieldValue)> {
    let range = stated_range(attributes);
    if let Some(&number) = value.try_downcast_ref::<f32>() {
        return Some((FieldType::Float(range), number.into()));
    }
    if let Some(&number) = value.try_downcast_ref::<f64>() {
        return Some((FieldType::Float(range), FieldValue::Float(number)));
    }
    for_each_integer!(T => {
        if let Some(&whole) = value.try_downcast_ref::<T>() {
            let range = range.unwrap_or(T::MIN as f64..=T::MAX as f64);
            let whole = (whole as i128).min(i64::MAX.into());
            return Some((FieldType::Int(Some(range)), FieldValue::Int(whole as i64)));
        }
    });
    None
}

/// A range of any type of number will do, since a literal's type doesn't follow from its field's.
fn stated_range(attributes: &CustomAttributes) -> Option<RangeInclusive<f64>> {
    for_each_integer!(T => {
        if let Some(range) = attributes.get::<RangeInclusive<T>>() {
            return Some(*range.start() as f64..=*range.end() as f64);
        }
    });
    if let Some(range) = attributes.get::<RangeInclusive<f32>>() {
        let [least, most] = [range.start(), range.end()].map(|end| FieldValue::from(*end));
        return Some(least.as_number()?..=most.as_number()?);
    }
    attributes.get::<RangeInclusive<f64>>().cloned()
}

fn describe_other(value: &dyn PartialReflect) -> Option<(FieldType, FieldValue)> {
    if let Some(&is_on) = value.try_downcast_ref::<bool>() {
        return Some((FieldType::Bool, FieldValue::Bool(is_on)));
    }
    if let Some(text) = value.try_downcast_ref::<String>() {
        return Some((FieldType::Text, FieldValue::Text(text.clone())));
    }
    if let Some(path) = value.try_downcast_ref::<PathBuf>() {
        let text = path.to_string_lossy().into();
        return Some((FieldType::File, FieldValue::Text(text)));
    }
    if let Some(&vector) = value.try_downcast_ref::<Vec3>() {
        return Some((FieldType::Vec3, vector.into()));
    }
    if let Some(&color) = value.try_downcast_ref::<Color>() {
        return Some((FieldType::Color, FieldValue::color(srgb(color))));
    }
    let chosen = value.reflect_ref().as_enum().ok()?;
    let info = value.get_represented_type_info()?.as_enum().ok()?;
    if info.iter().any(|it| it.variant_type() != VariantType::Unit) {
        return None;
    }
    let names = info.iter().map(|variant| variant.name().into()).collect();
    let name = chosen.variant_name().into();
    Some((FieldType::Choice(names), FieldValue::Text(name)))
}

/// Sets a Rust value to one that its field's type has accepted.
pub(super) fn set_value(target: &mut dyn PartialReflect, value: &FieldValue) {
    if let FieldValue::Int(whole) = *value {
        for_each_integer!(T => {
            set_if_same_type(target, T::try_from(i128::from(whole)).ok());
        });
    }
    if let FieldValue::Bool(is_on) = *value {
        set_if_same_type(target, Some(is_on));
    }
    set_if_same_type(target, value.as_number());
    set_if_same_type(target, value.as_number().map(|number| number as f32));
    set_if_same_type(target, value.as_vec3());
    set_if_same_type(target, value.as_text().map(String::from));
    set_if_same_type(target, value.as_text().map(PathBuf::from));
    if target.represents::<Color>() {
        let color = value.as_color();
        set_if_same_type(target, color.map(|[r, g, b]| Color::srgb_u8(r, g, b)));
    } else if let Some(name) = value.as_text()
        && target.reflect_ref().as_enum().is_ok()
    {
        // The name is one of the enum's own variants, so this can't fail.
        let _ = target.try_apply(&DynamicEnum::new(name, ()));
    }
}

pub(super) fn set_link(target: &mut dyn PartialReflect, entity: Entity) {
    set_if_same_type(target, Some(entity));
    set_if_same_type(target, Some(Some(entity)));
}

fn set_if_same_type<T: Reflect>(target: &mut dyn PartialReflect, value: Option<T>) {
    if let (Some(target), Some(value)) = (target.try_downcast_mut(), value) {
        *target = value;
    }
}
