//! Changing a TOML file that a person wrote, so that all else in it stays as they wrote it.
//!
//! This is a three-way merge. `written` is the person's table, `before` is what we would write for
//! it, and `after` is what we would write now. Only keys that differ between the last two are
//! touched, so spellings, comments and keys that were left at their defaults all survive.

use toml_edit::{Array, Decor, InlineTable, Item, Key, RawString, Table, TableLike, Value};

use super::same_name;

/// How [`update_table`] treats the keys of a table.
#[derive(Clone, Copy, Default)]
pub(crate) struct Merge {
    /// Whether to write out unchanged keys that the file omits, since their defaults may differ
    /// now.
    pub adds_omitted: bool,
    /// The keys whose tables have the user's own names as keys. Those are matched exactly, where
    /// others are matched by [`same_name`].
    pub exact_under: &'static [&'static str],
}

/// Makes the changes from `before` to `after` in `written`. Lists of tables are left to the caller.
pub(crate) fn update_table(written: &mut Item, before: &Table, after: &Table, merge: Merge) {
    update_keys(written, before, after, merge, false);
}

fn update_keys(
    written: &mut Item,
    before: &dyn TableLike,
    after: &dyn TableLike,
    merge: Merge,
    is_exact: bool,
) {
    for (name, old) in before.iter() {
        if !after.contains_key(name) && !old.is_array_of_tables() {
            let spellings = spellings(written, name, is_exact);
            remove_keys(written, &spellings);
        }
    }
    for (name, new) in after.iter() {
        let old = before.get(name);
        let is_unchanged = old.is_some_and(|old| same_item(old, new));
        if new.is_array_of_tables() || (is_unchanged && !merge.adds_omitted) {
            continue;
        }
        let spellings = spellings(written, name, is_exact);
        let key = after.key(name).cloned().unwrap_or_else(|| name.into());
        let spelling = match spellings.as_slice() {
            [_] if is_unchanged => continue,
            [spelling] => spelling.as_str(),
            // Of several spellings only one counts, so they give way to a single whole copy.
            [_, _, ..] => {
                remove_keys(written, &spellings);
                insert(written, &key, new.clone());
                continue;
            }
            [] => {
                insert(written, &key, emptied(new));
                name
            }
        };
        let Some(item) = written.get_mut(spelling) else {
            continue;
        };
        if let Some(new) = new.as_table_like() {
            let nothing = Table::new();
            let old = old.and_then(Item::as_table_like).unwrap_or(&nothing);
            let has_exact_keys = !is_exact && merge.exact_under.contains(&name);
            update_keys(item, old, new, merge, has_exact_keys);
        } else if let (Some(value), Some(new)) = (item.as_value_mut(), new.as_value()) {
            update_value(value, new);
        }
    }
}

/// The keys of a table that stand for `name`.
fn spellings(table: &Item, name: &str, is_exact: bool) -> Vec<String> {
    let Some(table) = table.as_table_like() else {
        return Vec::new();
    };
    let keys = table.iter().map(|(key, _)| key);
    keys.filter(|key| {
        if is_exact {
            *key == name
        } else {
            same_name(key, name)
        }
    })
    .map(str::to_owned)
    .collect()
}

/// The value of a table's key, however that is spelled.
pub(crate) fn find<'a>(table: &'a dyn TableLike, name: &str) -> Option<&'a Item> {
    let (_, item) = table.iter().find(|(key, _)| same_name(key, name))?;
    Some(item)
}

/// The value of a table's key, however that is spelled, to change.
pub(crate) fn find_mut<'a>(table: &'a mut Item, name: &str) -> Option<&'a mut Item> {
    let mut entries = table.as_table_like_mut()?.iter_mut();
    let (_, item) = entries.find(|(key, _)| same_name(key.get(), name))?;
    Some(item)
}

/// Removes a table's key, however that is spelled.
pub(crate) fn remove(table: &mut Item, name: &str) {
    let spellings = spellings(table, name, false);
    remove_keys(table, &spellings);
}

fn remove_keys(table: &mut Item, keys: &[String]) {
    if let Some(table) = table.as_table_like_mut() {
        for key in keys {
            table.remove(key);
        }
    }
}

/// A value as it is, or an empty table of the same style, which is to get only what has changed.
fn emptied(item: &Item) -> Item {
    match item {
        Item::Table(table) => {
            let mut empty = Table::new();
            empty.set_dotted(table.is_dotted());
            empty.into()
        }
        Item::Value(Value::InlineTable(_)) => InlineTable::new().into(),
        value => value.clone(),
    }
}

/// Adds a key at the end of a table. It brings the comment above it, where the table has lines.
pub(crate) fn insert(table: &mut Item, key: &Key, item: Item) {
    match table {
        Item::Table(table) => {
            table.insert_formatted(key, item);
        }
        Item::Value(Value::InlineTable(table)) => {
            let Ok(mut value) = item.into_value() else {
                return;
            };
            if let Some((_, last)) = table.iter_mut().last() {
                drop_space_after(last.decor_mut());
            }
            value.decor_mut().clear();
            table.insert(key.get(), value);
        }
        _ => {}
    }
}

/// The space before a closing brace belongs to the last value, and would precede its new comma.
fn drop_space_after(decor: &mut Decor) {
    if text_of(decor.suffix()) == " " {
        decor.set_suffix("");
    }
}

/// The whitespace and comments on one side of something.
pub(crate) fn text_of(decor: Option<&RawString>) -> &str {
    decor.and_then(RawString::as_str).unwrap_or_default()
}

/// Changes a value, but not the comment after it, or the spelling of any part that stays the same.
pub(crate) fn update_value(value: &mut Value, new: &Value) {
    if let (Value::Array(items), Value::Array(new_items)) = (&mut *value, new) {
        update_array(items, new_items);
    } else if !same_value(value, new) {
        let decor = value.decor().clone();
        *value = new.clone();
        *value.decor_mut() = decor;
    }
}

fn update_array(items: &mut Array, new_items: &Array) {
    while items.len() > new_items.len() {
        items.remove(items.len() - 1);
    }
    for (index, new) in new_items.iter().enumerate() {
        match items.get_mut(index) {
            Some(item) => update_value(item, new),
            None => items.push_formatted(new.clone()),
        }
    }
}

/// Whether two items mean the same, apart from their formatting.
pub(crate) fn same_item(a: &Item, b: &Item) -> bool {
    if let (Some(a), Some(b)) = (a.as_table_like(), b.as_table_like()) {
        return same_table(a, b);
    }
    match (a, b) {
        (Item::Value(a), Item::Value(b)) => same_value(a, b),
        (Item::ArrayOfTables(a), Item::ArrayOfTables(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_table(a, b))
        }
        _ => false,
    }
}

fn same_table(a: &dyn TableLike, b: &dyn TableLike) -> bool {
    let is_in_b = |(key, a): (&str, &Item)| b.get(key).is_some_and(|b| same_item(a, b));
    a.len() == b.len() && a.iter().all(is_in_b)
}

fn same_value(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.value() == b.value(),
        (Value::Boolean(a), Value::Boolean(b)) => a.value() == b.value(),
        (Value::Integer(a), Value::Integer(b)) => a.value() == b.value(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_value(a, b))
        }
        _ => number(a).is_some() && number(a) == number(b),
    }
}

/// A number as our readers take it, for which `2` and `2.0` are the same.
pub(crate) fn number(value: &Value) -> Option<f32> {
    match value {
        Value::Integer(whole) => Some(*whole.value() as f32),
        Value::Float(float) => Some(*float.value() as f32),
        _ => None,
    }
}
