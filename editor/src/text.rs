//! Names and numbers, as the editor writes them.

/// A name as plain words: `min_width` as "min width", and `no-wall-run` as "no wall-run".
pub(crate) fn words(name: &str) -> String {
    let spaced = name.replace(['_', '-'], " ");
    spaced.replace("wall run", "wall-run")
}

/// A name as a label: `min_width` as "Min width".
pub(crate) fn sentence(name: &str) -> String {
    let mut label = words(name);
    if let Some(first_letter) = label.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    label
}

/// A length as people write it: to the millimetre, without trailing zeros.
pub(crate) fn metres(length: f32) -> String {
    // Adding zero turns -0 into 0.
    let rounded = (length * 1e3).round() / 1e3 + 0.0;
    format!("{rounded} m")
}

/// What follows a number: a word after a space, and a sign such as ° closely.
pub(crate) fn unit_suffix(unit: &str) -> String {
    if unit.starts_with(char::is_alphabetic) {
        format!(" {unit}")
    } else {
        unit.into()
    }
}
