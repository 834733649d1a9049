//! The groups that an object is in, and how a level file names them.

use super::{Object, limits};
use crate::file::FileError;
use crate::file::table::Entry;

impl Object {
    /// The names of the groups that it is in, outermost first. A group is known by its whole path,
    /// so two in different groups may have one name.
    #[doc(hidden)]
    pub fn group_path(&self) -> impl Iterator<Item = &str> {
        // Code that knows only of `group` takes an object out of all groups by clearing that.
        let inner = self.inner_groups.iter().filter(|_| self.group.is_some());
        self.group.iter().chain(inner).map(String::as_str)
    }

    /// Puts it into these groups, outermost first, and into no others.
    #[doc(hidden)]
    pub fn set_group_path(&mut self, names: impl IntoIterator<Item = impl Into<String>>) {
        let mut names = names.into_iter().map(Into::into);
        self.group = names.next();
        self.inner_groups = names.collect();
    }
}

/// Reads one name, or a list of them.
pub(super) fn read_path(entry: Entry) -> Result<Vec<String>, FileError> {
    if !entry.is_list() {
        return Ok(vec![entry.text()?.into()]);
    }
    let path: Vec<String> = entry.texts()?;
    let most = limits::GROUP_DEPTH;
    if path.len() > most {
        return Err(entry.error(format_args!("groups can't be nested more than {most} deep")));
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use crate::level::Level;

    fn with_group(value: &str) -> String {
        format!("version = 2\n\n[[marker]]\nkind = 'start'\ngroup = {value} # Ours.\n")
    }

    #[test]
    fn a_group_is_a_name_or_a_list_and_is_saved_as_it_was_written() {
        let cases = [
            (r#""In/Out""#, vec!["In/Out"]),
            (r#"["House", "Up/Down"]"#, vec!["House", "Up/Down"]),
        ];
        for (value, names) in &cases {
            let level = Level::from_toml("", &with_group(value)).unwrap();
            let object = level.objects.values().next().unwrap();
            assert_eq!(&Vec::from_iter(object.group_path()), names);
            assert_eq!(object.group.as_deref(), Some(names[0]));
            for (other, _) in &cases {
                let saved = level.to_toml_over(&with_group(other), "a.toml".as_ref());
                assert_eq!(saved.unwrap(), with_group(value));
            }
        }
    }

    #[test]
    fn clearing_the_outermost_group_leaves_all() {
        let mut level = Level::from_toml("", &with_group("['A', 'B']")).unwrap();
        let object = level.objects.values_mut().next().unwrap();
        object.group = None;
        assert_eq!(object.group_path().count(), 0);
        assert!(level == Level::from_toml("", &with_group("[]")).unwrap());
    }

    #[test]
    fn a_path_that_is_too_deep_or_is_not_text_is_refused_at_its_line() {
        for value in [format!("{:?}", ["A"; 17]), "['A', 1]".into()] {
            let error = Level::from_toml("a", &with_group(&value)).unwrap_err();
            assert!(error.to_string().starts_with("a: line 5:"), "{error}");
        }
    }
}
