//! Pairs of numbers that can't both hold.

use super::Profile;

/// Two fields of a profile that can't both hold.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Conflict {
    pub(super) fields: [&'static str; 2],
    message: String,
}

/// Says that one field can't be more than another, or than something that follows from that.
pub(super) struct AtMost {
    /// The bounded field, as `section.field`.
    pub field: &'static str,
    pub value: f32,
    /// The field that bounds it.
    pub limit_field: &'static str,
    pub limit: f32,
    /// How `limit` follows from its field, such as "half of ". Empty if it is that field.
    pub relation: &'static str,
    pub unit: &'static str,
}

/// An [`AtMost`] of two fields of a profile: `at_most!(profile, a.b <= c.d, "unit")`.
macro_rules! at_most {
    ($profile:ident, $a:ident.$lesser:ident <= $b:ident.$greater:ident, $unit:literal) => {
        AtMost {
            field: concat!(stringify!($a), ".", stringify!($lesser)),
            value: $profile.$a.$lesser,
            limit_field: concat!(stringify!($b), ".", stringify!($greater)),
            limit: $profile.$b.$greater,
            relation: "",
            unit: $unit,
        }
    };
}

pub(super) use at_most;

impl Profile {
    /// Finds the first pair of numbers that contradict each other.
    pub fn conflict(&self) -> Option<Conflict> {
        let broken = self.bounds().find(|bound| bound.value > bound.limit)?;
        let AtMost {
            field,
            value,
            limit_field,
            limit,
            relation,
            unit,
        } = broken;
        // A limit that is worked out would show all its digits.
        let limit = (limit * 1e3).round() / 1e3;
        Some(Conflict {
            fields: [field, limit_field],
            message: format!(
                "`{field}` ({value} {unit}) can't be more than \
                 {relation}`{limit_field}` ({limit} {unit})"
            ),
        })
    }
}
