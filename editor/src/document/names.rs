//! Numbered names, which tell things of one kind apart.

use std::collections::{HashMap, HashSet};

use parapet_runtime::level::{Kind, Level, Marker, Object, stem_of};

/// Hands out names that are not in use yet.
pub(super) struct Namer {
    used: HashSet<String>,
    /// The last number that was tried after each stem, so that no name is tried twice.
    last_numbers: HashMap<String, u64>,
}

impl Namer {
    /// It avoids the names of all of a level's groups, however deep they are.
    pub fn of_groups(level: &Level) -> Self {
        Self::avoiding(level.objects.values().flat_map(Object::group_path))
    }

    pub fn avoiding<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names: HashSet<&str> = names.collect();
        Self {
            used: names.into_iter().map(String::from).collect(),
            last_numbers: HashMap::new(),
        }
    }

    /// `name` with the next free number in place of its own. "Tower 7" may give "Tower 8".
    pub fn unused_like(&mut self, name: &str) -> String {
        let stem = stem_of(name);
        let number = self.last_numbers.entry(stem.into()).or_default();
        if let Ok(own) = name[stem.len()..].trim().parse::<u32>() {
            *number = (*number).max(own.into());
        }
        // A name with no number is the first of its kind.
        if self.used.contains(stem) {
            *number = (*number).max(1);
        }
        loop {
            *number += 1;
            let candidate = format!("{stem} {number}");
            if self.used.insert(candidate.clone()) {
                return candidate;
            }
        }
    }

    /// The name for a group that moves in beside others, which it must not merge with.
    pub fn apart_from(&mut self, siblings: &mut HashSet<String>, name: &str) -> String {
        if siblings.insert(name.into()) {
            name.into()
        } else {
            self.unused_like(name)
        }
    }

    /// Numbers an object that has just been made.
    pub fn number(&mut self, object: &mut Object) {
        if takes_number(object) {
            object.name = self.unused_like(&object.name);
        }
    }

    /// Numbers a copy, unless its name is free, as it is after a cut.
    pub fn number_if_taken(&mut self, object: &mut Object) {
        if !self.used.insert(object.name.clone()) {
            self.number(object);
        }
    }
}

/// The name of a hint or a sign is what the player reads, and a checkpoint has a number already.
fn takes_number(object: &Object) -> bool {
    let shows_name = matches!(
        object.kind(),
        Kind::Marker(Marker::Hint { .. } | Marker::Sign | Marker::Checkpoint { .. })
    );
    !shows_name && !object.name.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn copy_named(name: &str, marker: Marker, used: &[&str]) -> String {
        let mut object = Object::marker(name, marker);
        Namer::avoiding(used.iter().copied()).number_if_taken(&mut object);
        object.name
    }

    #[test]
    fn a_copy_gets_the_next_free_number() {
        let threat = Marker::Threat;
        assert_eq!(copy_named("Gunner", threat, &["Sniper"]), "Gunner");
        assert_eq!(copy_named("Gunner", threat, &["Gunner"]), "Gunner 2");
        assert_eq!(copy_named("Gun 1", threat, &["Gun 1", "Gun 2"]), "Gun 3");
        assert_eq!(copy_named("Sector 7", threat, &["Sector 7"]), "Sector 8");
        assert_eq!(copy_named("rock_03", threat, &["rock_03"]), "rock_03 2");
    }

    #[test]
    fn what_a_sign_says_is_left_alone() {
        assert_eq!(copy_named("Exit", Marker::Sign, &["Exit"]), "Exit");
    }
}
