//! What a check declares, and what it reports.

use glam::Vec3;
use parapet_runtime::level::{Object, ObjectId};

/// One kind of problem.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// Its name in output and in level files.
    pub name: &'static str,
    /// What it finds, as a heading.
    pub title: &'static str,
    /// How much it matters, unless a [`Problem`] says that it matters less.
    pub severity: Severity,
    /// What it is about.
    pub topic: Topic,
    /// Whether the floors, shaded for what is reached, show what is wrong.
    pub is_shown_by_reach: bool,
}

/// How much a problem matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The level can't be played as it is meant to be.
    Error,
    /// It probably doesn't do what its designer thinks.
    Warning,
    /// It may be worth a look.
    Hint,
}

/// What a check is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// The files that a level imports.
    Imports,
    /// What markers and tags promise.
    Markup,
    /// A size that is close to one of the character's limits. A level that is built to show those
    /// limits has them on purpose.
    Limits,
    /// Where the character gets, and doesn't.
    Routes,
}

/// One thing that is wrong.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// Its kind.
    pub check: Check,
    /// How much it matters.
    pub severity: Severity,
    /// Where to look.
    pub at: Vec3,
    /// The object that it is about.
    pub object: ObjectId,
    /// The index of the node in that, if it is about one node of an import.
    pub node: Option<usize>,
    /// What is wrong, in a sentence.
    pub reason: String,
    /// A remedy, if one is obvious.
    pub fix: Option<Fix>,
    /// The two ends of a route that shows it, if one does.
    pub route: Option<[Vec3; 2]>,
    /// What dismisses it, in the object's `dismissed`.
    pub key: String,
    /// Whether the designer has done so, or has dismissed its whole check.
    pub dismissed: bool,
}

/// A remedy for a [`Problem`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Fix {
    /// What it does, for a button.
    pub name: String,
    /// The problem's object as it would be.
    pub object: Object,
}

impl Severity {
    /// Its name in output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

impl Problem {
    /// The worst come first, and those of one check are together.
    pub(super) fn sort_key(&self) -> impl Ord {
        (self.severity, self.check.name, self.object, &self.key)
    }
}

impl Fix {
    pub(super) fn new(name: impl Into<String>, object: Object) -> Self {
        Self {
            name: name.into(),
            object,
        }
    }
}
