//! Checkpoints and finishes, in the order in which they count.

use super::{Level, Marker, ObjectId, Start, Volume};

/// A checkpoint or a finish.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gate {
    /// Its marker.
    pub object: ObjectId,
    /// Its number. A finish has none.
    pub order: Option<u32>,
    /// The box to pass through.
    pub volume: Volume,
    /// Where a character respawns after that.
    pub place: Start,
}

impl Gate {
    /// A level's gates, in the order in which they count.
    pub fn all(level: &Level) -> Vec<Self> {
        let mut gates =
            Vec::from_iter(level.markers().filter_map(|(object, marker, transform)| {
                let (order, size) = match marker {
                    Marker::Checkpoint { order, size } => (Some(order), size),
                    Marker::Finish { size } => (None, size),
                    _ => return None,
                };
                Some(Self {
                    object,
                    order,
                    volume: Volume::new(transform, size),
                    place: Start::of(transform),
                })
            }));
        gates.sort_by_key(|gate| gate.order.unwrap_or(u32::MAX));
        gates
    }

    /// The same in stages, each of which any one of its gates passes.
    pub fn stages(level: &Level) -> Vec<Vec<Self>> {
        Self::all(level)
            .chunk_by(|a, b| a.order == b.order)
            .map(<[Self]>::to_vec)
            .collect()
    }
}
