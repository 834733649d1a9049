//! Reading a `.game.toml`.

use std::ops::RangeInclusive;
use std::path::Path;

use super::{Class, Definitions, Field, FieldType, FieldValue};
use crate::file::table::{Entry, Table, TomlFile};
use crate::file::{FileError, lookup, resolved, same_name, unknown_name};
use crate::level::{limits, text};

pub(super) const VERSION: u32 = 1;

/// Takes the keys that one type of field has.
type ReadType = fn(&mut Table) -> Result<FieldType, FileError>;

const TYPES: [(&str, ReadType); 9] = [
    ("bool", |_| Ok(FieldType::Bool)),
    ("int", |keys| keys.read("range", range).map(FieldType::Int)),
    ("float", |keys| {
        keys.read("range", range).map(FieldType::Float)
    }),
    ("text", |_| Ok(FieldType::Text)),
    ("choice", choices),
    ("color", |_| Ok(FieldType::Color)),
    ("vec3", |_| Ok(FieldType::Vec3)),
    ("file", |_| Ok(FieldType::File)),
    ("link", |keys| {
        let class = keys.read("to", Entry::text)?;
        Ok(FieldType::Link(class.map(str::to_owned)))
    }),
];

impl Definitions {
    /// Reads the text of the file at `path`. Models are relative to that.
    pub fn from_toml(path: &Path, text: &str) -> Result<Self, FileError> {
        let name = path.display().to_string();
        let toml = TomlFile::parse(&name, text)?;
        toml.root().check_version(VERSION)?;
        let mut root = toml.root().table()?;
        root.take("version");
        let entries = named_entries(&mut root, "class", limits::CLASSES)?;
        root.finish()?;

        let folder = path.parent().unwrap_or(Path::new(""));
        let names: Vec<&str> = entries.iter().map(|entry| entry.key).collect();
        let classes = entries.iter().map(|entry| class(*entry, folder, &names));
        Ok(Self {
            classes: classes.collect::<Result<_, _>>()?,
        })
    }
}

/// The entries of the table under `key`, in the order of the file.
fn named_entries<'a>(
    table: &mut Table<'a>,
    key: &'static str,
    most: usize,
) -> Result<Vec<Entry<'a>>, FileError> {
    let mut entries = table.read(key, Entry::entries)?.unwrap_or_default();
    entries.sort_by_key(|entry| entry.offset());
    if let Some(extra) = entries.get(most) {
        return Err(extra.error(format_args!("this {key} passes the limit of {most}")));
    }
    Ok(entries)
}

/// `classes` has the names of all.
fn class(entry: Entry, folder: &Path, classes: &[&str]) -> Result<Class, FileError> {
    let mut table = entry.table()?;
    let model = table.read("model", Entry::text)?;
    let component = table.read("component", Entry::text)?;
    let fields = named_entries(&mut table, "field", limits::FIELDS)?;
    let fields = fields.into_iter().map(|entry| field(entry, classes));
    let class = Class {
        name: entry.key.into(),
        about: about(&mut table)?,
        model: model.map(|file| resolved(&folder.join(file.replace('\\', "/")))),
        size: table.read("size", |size| size.vector(&limits::SIZE))?,
        color: table.read("color", text::color)?,
        is_volume: table.read("volume", Entry::switch)?.unwrap_or_default(),
        component: component.map(str::to_owned),
        fields: fields.collect::<Result<_, _>>()?,
    };
    table.finish()?;
    Ok(class)
}

fn field(entry: Entry, classes: &[&str]) -> Result<Field, FileError> {
    let mut table = entry.table()?;
    let about = about(&mut table)?;
    let stated = table.take("default");
    let Some(type_name) = table.take("type") else {
        return Err(entry.error(format_args!("the field `{}` has no `type`", entry.key)));
    };
    let read_type = lookup("type", type_name.text()?, &TYPES);
    let field_type = read_type.map_err(|cause| type_name.error(cause))?(&mut table)?;
    table.finish()?;

    if let FieldType::Link(Some(class)) = &field_type
        && !classes.iter().any(|known| same_name(known, class))
    {
        return Err(entry.error(unknown_name("class", class, classes.iter().copied())));
    }
    let default = match stated {
        Some(stated) => Some(default(stated, &field_type)?),
        None => field_type.zero(),
    };
    Ok(Field {
        name: entry.key.into(),
        about,
        field_type,
        default,
    })
}

fn default(stated: Entry, field_type: &FieldType) -> Result<FieldValue, FileError> {
    if matches!(field_type, FieldType::Link(_)) {
        return Err(stated.error("a link has no `default`, since each level has its own ids"));
    }
    let accepted = field_type.accept(&FieldValue::read(stated)?);
    accepted.map_err(|cause| stated.error(format_args!("this `default` won't do: {cause}")))
}

fn about(table: &mut Table) -> Result<String, FileError> {
    Ok(table.read("about", Entry::text)?.unwrap_or_default().into())
}

fn range(entry: Entry) -> Result<RangeInclusive<f64>, FileError> {
    if let FieldValue::List(ends) = FieldValue::read(entry)?
        && let [least, most] = ends.as_slice()
        && let (Some(least), Some(most)) = (least.as_number(), most.as_number())
        && least <= most
    {
        return Ok(least..=most);
    }
    Err(entry.expected("the least and the most, as in [1, 500]"))
}

fn choices(table: &mut Table) -> Result<FieldType, FileError> {
    let entry = table.take_required("choice", "of")?;
    let names: Vec<String> = entry.texts()?;
    if names.is_empty() {
        return Err(entry.error("`of` must list at least one choice"));
    }
    Ok(FieldType::Choice(names))
}
