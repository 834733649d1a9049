//! Who starts where.

use glam::Vec3;
use parapet_runtime::level::{Level, Marker, ObjectId};
use parapet_runtime::math::yaw_of;

/// A marker, as a place to stand.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Post {
    /// The marker.
    pub id: ObjectId,
    /// Its origin.
    pub feet: Vec3,
    /// The way that it faces, in degrees.
    pub yaw: f32,
}

/// The starts that name one team.
#[derive(Debug, Clone, PartialEq)]
pub struct Team {
    /// As its first start spells it.
    pub name: String,
    /// There is at least one.
    pub starts: Vec<Post>,
}

impl Post {
    /// The markers of a level that are of one kind.
    pub fn all(level: &Level, kind: Marker) -> impl Iterator<Item = Self> {
        let markers = level.markers().filter(move |(_, it, _)| *it == kind);
        markers.map(|(id, _, transform)| Self {
            id,
            feet: transform.translation.into(),
            yaw: yaw_of(transform.transform_vector3(Vec3::NEG_Z)),
        })
    }
}

impl Team {
    /// Whether a start that gives this name is of it. Case, and spaces round a name, don't matter.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.trim().to_lowercase()
    }

    /// A level's teams, in the order of their first starts.
    pub fn all(level: &Level) -> Vec<Self> {
        let mut teams: Vec<Self> = Vec::new();
        for start in Post::all(level, Marker::Start) {
            let name = level.objects[&start.id].team.as_deref().unwrap_or_default();
            let name = name.trim();
            if let Some(team) = teams.iter_mut().find(|team| team.is_named(name)) {
                team.starts.push(start);
            } else if !name.is_empty() {
                teams.push(Self {
                    name: name.into(),
                    starts: vec![start],
                });
            }
        }
        teams
    }
}
