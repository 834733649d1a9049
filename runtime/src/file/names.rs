//! Names as people type them.

/// Whether two names are the same apart from letter case, `_`, `-` and spaces.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|c| !matches!(c, '_' | '-' | ' '))
            .map(|c| c.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// Says that `typed` is no known `kind` of thing, and names the nearest one that is.
pub(crate) fn unknown_name<'a>(
    kind: &str,
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    match nearest_name(typed, known) {
        Some(nearest) => format!("there is no {kind} `{typed}`; the nearest is `{nearest}`"),
        None => format!("there is no {kind} `{typed}`"),
    }
}

/// The known name that is most like one that was typed.
pub(crate) fn nearest_name<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let lowercase = typed.to_lowercase();
    let likeness = |name: &&str| strsim::jaro_winkler(&lowercase, &name.to_lowercase());
    let known = known.into_iter();
    known.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// Finds the value that `typed` names in `known`.
pub(crate) fn lookup<T: Copy>(kind: &str, typed: &str, known: &[(&str, T)]) -> Result<T, String> {
    match known.iter().find(|(name, _)| same_name(name, typed)) {
        Some((_, value)) => Ok(*value),
        None => Err(unknown_name(
            kind,
            typed,
            known.iter().map(|(name, _)| *name),
        )),
    }
}
