//! Saving a level over its earlier text, which keeps what a person wrote there.
//!
//! 1. The earlier text is read, which gives each of its tables an id and an object.
//! 2. Each object is written as it was and as it is. Where those differ, the keys that do are
//!    changed in its table. Tables of removed objects go, and new objects come last.
//! 3. The result is read back. If it is not the level, a fresh file is saved instead.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::lists::{self, LooseComments};
use super::paints::{MATERIAL, MATERIAL_SIZE};
use super::read::{Outline, read_outline};
use super::write::{NODE_HEADER, folder_of, object_text};
use super::{List, VERSION};
use crate::file::edit::{self, Merge, find, find_mut, same_item, update_table, update_value};
use crate::file::{FileError, MAX_TEXT_BYTES, name_from, same_name};
use crate::level::node_names::NodeName;
use crate::level::{Block, Level, Object, ObjectId, Paint};

/// The defaults of an object's other keys depend on these.
const DEFINING_KEYS: [&str; 3] = ["kind", "shape", "file"];

impl Level {
    /// Like [`Level::to_toml`], for a file that replaces the text `previous`.
    ///
    /// The result keeps that text's comments, its order and its spelling of all that is unchanged,
    /// and reads as the same level as a fresh file does. Objects are matched by id. If the text
    /// leaves ids out, they are those that reading it gives, and they are written out once an
    /// object is added or removed. If `previous` is not a level, the result is a fresh file.
    ///
    /// A text of an older version is raised to the newest once anything in it changes.
    pub fn to_toml_over(&self, previous: &str, path: &Path) -> Result<String, FileError> {
        if !self.blocks_that_may_be_rooms().is_empty() {
            let old = read_outline(path, previous);
            if old.is_ok_and(|old| !old.is_newest_version && self.is_written_as(&old.level, path)) {
                return Ok(previous.to_owned());
            }
            return self.migrated().to_toml_over(previous, path);
        }
        let fresh = self.to_toml(path)?;
        if is_editor_written(previous, &fresh, path) {
            return Ok(fresh);
        }
        Ok(rewrite(self, previous, path, &fresh).unwrap_or(fresh))
    }

    fn is_written_as(&self, other: &Self, path: &Path) -> bool {
        let text = self.text_as_it_stands(path);
        text.is_ok() && text == other.text_as_it_stands(path)
    }
}

/// A quick test for the usual case, and that of the largest files: `previous` is just as the editor
/// wrote it, so it has nothing to keep. Only the objects from the first change to the last are
/// read.
fn is_editor_written(previous: &str, fresh: &str, path: &Path) -> bool {
    let (settings, old) = split_objects(previous);
    let (_, new) = split_objects(fresh);
    let is_same = |(old, new): &(&&str, &&str)| old == new;
    let leading = old.iter().zip(&new).take_while(is_same).count();
    let rest = &old[leading..];
    let trailing = rest
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(is_same)
        .count();
    let changed = &rest[..rest.len() - trailing];
    // Reading most of the file here too would only slow the full merge down.
    if changed.len() > old.len() / 2 {
        return false;
    }
    let text = settings.to_owned() + &changed.concat();
    let rewritten = read_outline(path, &text).and_then(|outline| outline.level.to_toml(path));
    rewritten.is_ok_and(|rewritten| rewritten == text)
}

/// Splits the text of a fresh file into what precedes the objects, and the text of each object.
fn split_objects(text: &str) -> (&str, Vec<&str>) {
    let headers = text.match_indices("\n[[").map(|(at, _)| at);
    let mut bounds: Vec<usize> = headers
        .filter(|at| !text[*at..].starts_with(NODE_HEADER))
        .collect();
    bounds.push(text.len());
    let objects = bounds.windows(2).map(|pair| &text[pair[0]..pair[1]]);
    (&text[..bounds[0]], objects.collect())
}

/// `None` if there is nothing to keep, or if keeping it would not give the level of `fresh`.
fn rewrite(level: &Level, previous: &str, path: &Path, fresh: &str) -> Option<String> {
    let old = read_outline(path, previous).ok()?;
    let old_fresh = old.level.to_toml(path).ok()?;
    // An older file that is unchanged keeps its version, unless that would make a block a room.
    if old_fresh == fresh && (old.is_newest_version || !level.has_block_like_a_room()) {
        return Some(previous.to_owned());
    }
    // This finds the files of the editor's own that `is_editor_written` gave up on.
    if old_fresh == previous {
        return None;
    }
    let text = edited(previous, &old, level, path)?;
    let read_back = read_outline(path, &text).ok()?.level.to_toml(path).ok()?;
    let is_sound = read_back == fresh && text.len() as u64 <= MAX_TEXT_BYTES;
    is_sound.then_some(text)
}

fn edited(previous: &str, old: &Outline, new: &Level, path: &Path) -> Option<String> {
    let mut document: DocumentMut = previous.parse().ok()?;
    let root = document.as_item_mut();
    let has_version = find_mut(root, "version").is_some();
    if has_version {
        set(root, "version", i64::from(VERSION).into());
    }
    if old.level.wall_run_opt_in != new.wall_run_opt_in {
        set_wall_run(root, new.wall_run_opt_in);
    }
    if old.level.dismissed_checks != new.dismissed_checks {
        set_dismissed_checks(root, new);
    }
    let folder = folder_of(path);
    if old.level.profile != new.profile {
        set_profile(root, new, &folder)?;
    }
    if old.level.game != new.game {
        set_game(root, new, &folder)?;
    }
    let changes_ids = !listed_ids(&old.level).eq(listed_ids(new))
        || old.level.next_id_to_write() != new.next_id_to_write();
    if changes_ids {
        set_next_id(root, new);
    }
    let mut change = Change {
        old,
        new,
        folder,
        // The reader numbers objects that lack an id after all others, and in order.
        writes_ids: changes_ids,
        loose_comments: LooseComments::new(previous),
    };
    for list in List::ALL {
        change.update_list(root, list)?;
        change.add_objects(root, list)?;
    }
    change.loose_comments.put_back(&mut document);
    let mut text = document.to_string();
    if !has_version {
        insert_version(&mut text);
    }
    Some(text)
}

/// Puts the version under the comments that head a file, unless those stand right above a table.
fn insert_version(text: &mut String) {
    let heading = lists::heading(text).len();
    let is_above_table = text[heading..].starts_with('[');
    let at = if is_above_table { 0 } else { heading };
    text.insert_str(at, &format!("version = {VERSION}\n"));
}

fn listed_ids(level: &Level) -> impl Iterator<Item = (ObjectId, Option<List>)> {
    level
        .own_objects()
        .map(|(id, object)| (id, List::of(object)))
}

fn is_in_list(level: &Level, id: ObjectId, list: List) -> bool {
    level.objects.get(&id).and_then(List::of) == Some(list)
}

/// The key stays even at its default, since the comment above it may be the file's heading.
fn set_wall_run(root: &mut Item, is_opt_in: bool) {
    let setting = if is_opt_in { "opt-in" } else { "opt-out" };
    set(root, "wall_run", setting.into());
}

fn set_dismissed_checks(root: &mut Item, level: &Level) {
    if level.dismissed_checks.is_empty() {
        remove_setting(root, "dismissed");
    } else {
        set(root, "dismissed", level.dismissed_checks.iter().collect());
    }
}

fn set_profile(root: &mut Item, level: &Level, folder: &Path) -> Option<()> {
    match &level.profile {
        Some(profile) => set(root, "profile", profile.name_from(folder)?.into()),
        None => remove_setting(root, "profile"),
    }
    Some(())
}

fn set_game(root: &mut Item, level: &Level, folder: &Path) -> Option<()> {
    match level.game() {
        Some(game) => set(root, "game", name_from(folder, game.path())?.into()),
        None => remove_setting(root, "game"),
    }
    Some(())
}

fn set_next_id(root: &mut Item, level: &Level) {
    match level.next_id_to_write() {
        Some(next_id) => set(root, "next_id", i64::from(next_id).into()),
        None => remove_setting(root, "next_id"),
    }
}

/// The comment above the key may be the file's heading, so it goes to the first key that stays.
fn remove_setting(root: &mut Item, key: &str) {
    let comment = comment_above(root, key);
    edit::remove(root, key);
    let Some(table) = root.as_table_mut().filter(|_| comment.contains('#')) else {
        return;
    };
    if let Some((mut first, _)) = table.iter_mut().find(|(_, item)| item.is_value()) {
        let decor = first.leaf_decor_mut();
        decor.set_prefix(comment + edit::text_of(decor.prefix()));
    }
}

fn comment_above(root: &Item, name: &str) -> String {
    let Some(table) = root.as_table() else {
        return String::new();
    };
    let spelling = table.iter().find(|(key, _)| same_name(key, name));
    let key = spelling.and_then(|(key, _)| table.key(key));
    edit::text_of(key.and_then(|key| key.leaf_decor().prefix())).into()
}

fn set(table: &mut Item, key: &str, new: Value) {
    match find_mut(table, key).and_then(Item::as_value_mut) {
        Some(value) => update_value(value, &new),
        None => edit::insert(table, &key.into(), new.into()),
    }
}

/// From the level of the earlier text to the one that is saved.
struct Change<'a> {
    old: &'a Outline,
    new: &'a Level,
    folder: PathBuf,
    /// Whether each table must state its id, since the reader would now give it another.
    writes_ids: bool,
    loose_comments: LooseComments,
}

impl Change<'_> {
    /// Changes or removes each table that a list had.
    fn update_list(&mut self, root: &mut Item, list: List) -> Option<()> {
        let Some(tables) = find_mut(root, list.key()) else {
            return Some(());
        };
        let mut is_kept = Vec::new();
        for (index, id) in self.old.ids_in(list).enumerate() {
            let remains = is_in_list(self.new, id, list);
            if remains {
                self.update_object(tables.get_mut(index)?, id)?;
            }
            is_kept.push(remains);
        }
        lists::retain(tables, &is_kept, &mut self.loose_comments);
        Some(())
    }

    fn update_object(&mut self, written: &mut Item, id: ObjectId) -> Option<()> {
        if self.writes_ids {
            set(written, "id", i64::from(id.number()).into());
        }
        let old = &self.old.level.objects[&id];
        let new = &self.new.objects[&id];
        if old == new {
            return Some(());
        }
        let mut before = self.fresh_table(id, old)?;
        let mut after = self.fresh_table(id, new)?;
        // An id is written for all tables or for none, since one would renumber the others.
        before.remove("id");
        after.remove("id");
        let merge = Merge {
            adds_omitted: DEFINING_KEYS
                .iter()
                .any(|key| differs(&before, &after, key)),
            exact_under: &["material", "fields", "override"],
        };
        update_table(written, &before, &after, merge);
        if new.as_block().is_some() && old.paints != new.paints {
            update_paints(written, &after, new);
        }
        if differs(&before, &after, "node") {
            self.update_nodes(written, &before, &after);
        }
        Some(())
    }

    /// Changes, removes and adds the `node` tables of an import.
    fn update_nodes(&mut self, import: &mut Item, before: &Table, after: &Table) {
        let old_nodes = nodes_by_name(before);
        let mut unwritten = nodes_by_name(after);
        if let Some(tables) = find_mut(import, "node") {
            let mut is_kept = Vec::new();
            while let Some(written) = tables.get_mut(is_kept.len()) {
                let name = written.as_table_like().map(node_name).unwrap_or_default();
                let new = unwritten.remove(&name);
                if let (Some(old), Some(new)) = (old_nodes.get(&name), new) {
                    update_node(written, old, new);
                }
                is_kept.push(new.is_some());
            }
            lists::retain(tables, &is_kept, &mut self.loose_comments);
        }
        for node in nodes(after) {
            if unwritten.contains_key(&node_name(node)) {
                lists::push(import, "node", node.clone());
            }
        }
    }

    /// Adds the objects that are new to a list, at the end of the file.
    fn add_objects(&self, root: &mut Item, list: List) -> Option<()> {
        for (id, object) in self.new.own_objects() {
            if List::of(object) == Some(list) && !is_in_list(&self.old.level, id, list) {
                let mut table = self.fresh_table(id, object)?;
                table.set_position(Some(isize::MAX));
                lists::push(root, list.key(), table);
            }
        }
        Some(())
    }

    /// The table that a fresh file has for an object.
    fn fresh_table(&self, id: ObjectId, object: &Object) -> Option<Table> {
        let text = object_text(id, object, &self.folder).ok()?;
        let mut document: DocumentMut = text.parse().ok()?;
        let list = document.remove(List::of(object)?.key())?;
        let mut table = list.into_array_of_tables().ok()?.into_iter().next()?;
        // Tables are printed in the order of their positions. One with none follows the one before.
        if let Some(nodes) = table.get_mut("node").and_then(Item::as_array_of_tables_mut) {
            for node in nodes.iter_mut() {
                node.set_position(None);
            }
        }
        Some(table)
    }
}

/// A face inherits what it leaves out of its material. So a hand-written table may have keys that
/// a fresh one lacks, and lack ones that it has, and a change of paint alters what those mean.
fn update_paints(written: &mut Item, after: &Table, block: &Object) {
    update_paint(
        written,
        after.get(MATERIAL),
        after.get(MATERIAL_SIZE),
        block.paint(None),
    );
    let Some(faces) = find_mut(written, "face") else {
        return;
    };
    for name in Block::FACES {
        let fresh = after.get("face").and_then(|faces| faces.get(name));
        let material = fresh.and_then(|face| face.get(MATERIAL));
        let size = fresh.and_then(|face| face.get(MATERIAL_SIZE));
        if let Some(face) = find_mut(faces, name) {
            update_paint(face, material, size, block.paint(Some(name)));
        }
    }
}

/// `material` and `size` are what a fresh table has for the paint.
fn update_paint(
    written: &mut Item,
    material: Option<&Item>,
    size: Option<&Item>,
    paint: Option<&Paint>,
) {
    let (Some(paint), Some(material)) = (paint, material) else {
        edit::remove(written, MATERIAL_SIZE);
        return;
    };
    if find_mut(written, MATERIAL).is_none() {
        edit::insert(written, &MATERIAL.into(), material.clone());
    }
    let has_size = size.is_some() || find_mut(written, MATERIAL_SIZE).is_some();
    if has_size && let Ok(size) = paint.size.to_string().parse() {
        set(written, MATERIAL_SIZE, size);
    }
}

/// A node's turn is overruled if its table has any angle, even one of 0, and the others are then 0.
/// A fresh table always has `yaw` for that, but a hand-written one may have only `pitch` or `roll`.
fn update_node(written: &mut Item, before: &Table, after: &Table) {
    let merge = Merge {
        adds_omitted: differs(before, after, "pitch") || differs(before, after, "roll"),
        exact_under: &[],
    };
    update_table(written, before, after, merge);
    if !after.contains_key("yaw") {
        edit::remove(written, "pitch");
        edit::remove(written, "roll");
    }
}

fn differs(before: &Table, after: &Table, key: &str) -> bool {
    match (before.get(key), after.get(key)) {
        (Some(old), Some(new)) => !same_item(old, new),
        (None, None) => false,
        _ => true,
    }
}

fn nodes(import: &Table) -> impl Iterator<Item = &Table> {
    import
        .get("node")
        .and_then(Item::as_array_of_tables)
        .into_iter()
        .flatten()
}

/// Of several tables for one node, this has the first, as that is the one that is updated.
fn nodes_by_name(import: &Table) -> HashMap<NodeName, &Table> {
    let mut by_name = HashMap::new();
    for node in nodes(import) {
        by_name.entry(node_name(node)).or_insert(node);
    }
    by_name
}

fn node_name(node: &dyn TableLike) -> NodeName {
    let steps = find(node, "path")
        .and_then(Item::as_array)
        .into_iter()
        .flatten();
    let number = find(node, "number")
        .and_then(Item::as_value)
        .and_then(edit::number);
    NodeName {
        path: steps.filter_map(Value::as_str).map(str::to_owned).collect(),
        number: number.map_or(1, |number| number as usize),
    }
}
