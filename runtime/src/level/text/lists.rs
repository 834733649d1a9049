//! Adding to and removing from a hand-written list of tables, in either of TOML's styles:
//! `[[block]]` headers, or `block = [{ .. }, { .. }]`.

use std::collections::BTreeMap;

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value};

use crate::file::edit::{find_mut, insert, text_of};

/// Comments that stood above removed tables but were not about them.
pub(super) struct LooseComments {
    /// The comments on the file's first lines, which may be its title or its licence.
    heading: String,
    /// By the positions of the removed tables.
    kept: BTreeMap<isize, String>,
}

impl LooseComments {
    pub fn new(file: &str) -> Self {
        Self {
            heading: heading(file),
            kept: BTreeMap::new(),
        }
    }

    /// Only the comments right above a table are its own. Those before a blank line are the heading
    /// of the file or of a part of it, or belong to the table before.
    fn keep_from(&mut self, table: &Table) {
        let prefix = text_of(table.decor().prefix());
        let mut above = Vec::from_iter(prefix.split_inclusive('\n'));
        let is_heading = prefix == self.heading;
        while !is_heading && above.last().is_some_and(|line| !is_blank(line)) {
            above.pop();
        }
        while above.last().is_some_and(|line| is_blank(line)) {
            above.pop();
        }
        if let Some(position) = table.position()
            && !above.is_empty()
        {
            self.kept.insert(position, above.concat());
        }
    }

    /// Puts each above the next object that remains, or else at the end of the file.
    pub fn put_back(mut self, document: &mut DocumentMut) {
        if self.kept.is_empty() {
            return;
        }
        let lists = document
            .iter_mut()
            .filter_map(|(_, item)| item.as_array_of_tables_mut());
        let mut tables: Vec<&mut Table> = lists.flat_map(ArrayOfTables::iter_mut).collect();
        tables.sort_by_key(|table| table.position());
        for table in tables {
            let later = self.kept.split_off(&table.position().unwrap_or_default());
            let earlier = std::mem::replace(&mut self.kept, later);
            if !earlier.is_empty() {
                let own = table
                    .decor()
                    .prefix()
                    .map_or("\n", |own| text_of(Some(own)));
                let prefix = String::from_iter(earlier.into_values()) + own;
                table.decor_mut().set_prefix(prefix);
            }
        }
        let trailing =
            String::from_iter(self.kept.into_values()) + text_of(Some(document.trailing()));
        document.set_trailing(trailing);
    }
}

/// The comments on a file's first lines.
pub(super) fn heading(file: &str) -> String {
    let lines = file.split_inclusive('\n');
    lines.take_while(|line| line.starts_with('#')).collect()
}

/// A whole line with nothing on it. The indentation of a table's header is not one.
fn is_blank(line: &str) -> bool {
    line.ends_with('\n') && line.trim().is_empty()
}

/// Removes the tables whose indices are not `is_kept`, with their own comments.
pub(super) fn retain(list: &mut Item, is_kept: &[bool], loose: &mut LooseComments) {
    let mut flags = is_kept.iter().copied();
    match list {
        Item::ArrayOfTables(tables) => tables.retain(|table| {
            let is_kept = flags.next().unwrap_or(true);
            if !is_kept {
                loose.keep_from(table);
            }
            is_kept
        }),
        Item::Value(Value::Array(items)) => {
            pass_on_line_ends(items, is_kept);
            items.retain(|_| flags.next().unwrap_or(true));
        }
        _ => {}
    }
}

/// In an inline list, a comment after an item's comma is stored with the next item. This moves such
/// comments so that each stays or goes with the item that it follows.
fn pass_on_line_ends(items: &mut Array, is_kept: &[bool]) {
    // The rest of the line of the last item that is kept, while removed ones follow it.
    let mut carried: Option<String> = None;
    for (item, is_kept) in items.iter_mut().zip(is_kept) {
        let (line_end, own) = split_line_end(text_of(item.decor().prefix()));
        if !is_kept {
            carried.get_or_insert_with(|| line_end.to_owned());
        } else if let Some(line_end) = carried.take() {
            let prefix = line_end + own;
            item.decor_mut().set_prefix(prefix);
        }
    }
    if let Some(line_end) = carried {
        let (_, rest) = split_line_end(text_of(Some(items.trailing())));
        let trailing = line_end + rest;
        items.set_trailing(trailing);
    }
}

/// Splits text after its first line break. If it has none, the first part is empty.
fn split_line_end(text: &str) -> (&str, &str) {
    text.split_at(text.find('\n').map_or(0, |at| at + 1))
}

/// Adds a table to the list that `parent` has under `key`, starting that list if need be.
pub(super) fn push(parent: &mut Item, key: &str, table: Table) {
    match find_mut(parent, key) {
        Some(Item::ArrayOfTables(tables)) => tables.push(table),
        Some(Item::Value(Value::Array(items))) => push_inline(items, table),
        _ => insert(
            parent,
            &key.into(),
            ArrayOfTables::from_iter([table]).into(),
        ),
    }
}

/// If the list has a line for each item, the new one gets a line too.
fn push_inline(items: &mut Array, table: Table) {
    let mut item = Value::from(table.into_inline_table());
    let last_prefix = items
        .iter()
        .last()
        .map(|last| text_of(last.decor().prefix()));
    if let Some((_, indent)) = last_prefix.and_then(|prefix| prefix.rsplit_once('\n')) {
        let indent = indent.to_owned();
        // What ends the last item's line is the item's own suffix, unless a comma follows that.
        let mut ending = text_of(Some(items.trailing())).to_owned();
        if let Some(last) = items.iter_mut().last() {
            ending.insert_str(0, text_of(last.decor().suffix()));
            last.decor_mut().set_suffix("");
        }
        let (line_end, rest) = split_line_end(&ending);
        if line_end.is_empty() {
            item.decor_mut().set_prefix(format!("\n{indent}"));
            items.set_trailing(rest);
        } else {
            item.decor_mut().set_prefix(format!("{line_end}{indent}"));
            items.set_trailing(format!("\n{rest}"));
        }
    }
    items.push_formatted(item);
}
