//! What the outliner's search finds.

use parapet_runtime::level::{FieldValue, Level, ObjectId};

use crate::document::Target;

/// Stands between a field and its value, as in `weapon=rifle`. A `:` does too.
const SEPARATORS: [char; 2] = ['=', ':'];

/// A search in lower case. All of its words must be found.
pub(super) struct Search {
    words: Vec<String>,
}

impl Search {
    pub fn new(typed: &str) -> Self {
        // Spaces round `=` are as in a level file.
        let sides = Vec::from_iter(typed.split(SEPARATORS).map(str::trim));
        let typed = sides.join("=").to_lowercase();
        Self {
            words: typed.split_whitespace().map(String::from).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn finds_name(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.words.iter().all(|word| has_word(&name, word))
    }

    /// A word is found in the name, the class, or the name or the value of a field.
    pub fn finds(&self, level: &Level, target: Target) -> bool {
        let name = target.label(level).to_lowercase();
        let pairs = match target.node {
            None => properties(level, target.object),
            Some(_) => Vec::new(),
        };
        self.words.iter().all(|word| {
            let mut pairs = pairs.iter();
            has_word(&name, word) || pairs.any(|(key, value)| is_found_in(word, key, value))
        })
    }
}

fn has_word(name: &str, word: &str) -> bool {
    word.split('=').all(|part| name.contains(part))
        && (!word.contains('=') || name.contains(SEPARATORS))
}

fn is_found_in(word: &str, key: &str, value: &str) -> bool {
    let Some((wanted_key, wanted)) = word.split_once('=') else {
        return value.contains(word) || (key != "class" && key.contains(word));
    };
    // A search for 8 must not find 80.
    let is_same = match (wanted.parse::<f64>(), value.parse::<f64>()) {
        (Ok(wanted), Ok(number)) => wanted == number,
        _ => value.starts_with(wanted),
    };
    key == wanted_key && is_same
}

/// An object's class and its fields with their defaults, in lower case. A link is its target's name.
fn properties(level: &Level, id: ObjectId) -> Vec<(String, String)> {
    let object = &level.objects[&id];
    let mut pairs = Vec::from_iter(object.class.clone().map(|it| ("class".to_owned(), it)));
    let class = level.definitions().class_of(object);
    for field in class.into_iter().flat_map(|class| &class.fields) {
        if let (None, Some(default)) = (object.field(&field.name), &field.default) {
            pairs.push((field.name.clone(), plain(default)));
        }
    }
    for (name, value) in &object.fields {
        let is_link = object.is_link(name, level.definitions());
        let target = level.linked(id, name).filter(|_| is_link);
        let text = target.map_or(plain(value), |it| level.objects[&it].name.clone());
        pairs.push((name.clone(), text));
    }
    let lower = |(key, value): (String, String)| (key.to_lowercase(), value.to_lowercase());
    pairs.into_iter().map(lower).collect()
}

fn plain(value: &FieldValue) -> String {
    value.as_text().map_or(value.to_string(), String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_are_found_by_name_class_and_field() {
        let text = "entity = [
            { name = 'Ann', class = 'enemy', fields = { health = 80, weapon = 'Rifle' } },
            { name = 'Bob', class = 'enemy', fields = { health = 8 } },
            { name = 'Enemy: cache', class = 'pickup' },
        ]";
        let level = Level::from_toml("", text).unwrap();
        let cases = [
            ("enemy", vec![1, 2, 3]),
            ("class:enemy", vec![1, 2]),
            ("health = 8", vec![2]),
            ("health=", vec![1, 2]),
            ("enemy RIFLE", vec![1]),
            ("enemy: cache", vec![3]),
            ("class", vec![]),
        ];
        for (typed, expected) in cases {
            let search = Search::new(typed);
            let ids = level.objects.keys();
            let found = ids.filter(|id| search.finds(&level, (**id).into()));
            assert_eq!(
                Vec::from_iter(found.map(|id| id.number())),
                expected,
                "{typed}"
            );
        }
    }
}
