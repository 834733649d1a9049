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
        let mut gates = Vec::new();
        for (object, marker, transform) in level.markers() {
            let (order, size) = match marker {
                Marker::Checkpoint { order, size } => (Some(order), size),
                Marker::Finish { size } => (None, size),
                _ => continue,
            };
            gates.push(Self {
                object,
                order,
                volume: Volume::new(transform, size),
                place: Start::of(transform),
            });
        }
        // Finishes come last.
        gates.sort_by_key(|gate| gate.order.unwrap_or(u32::MAX));
        gates
    }

    /// The gates grouped by their number. Any one gate of a stage passes that stage.
    pub fn stages(level: &Level) -> Vec<Vec<Self>> {
        Self::all(level)
            .chunk_by(|a, b| a.order == b.order)
            .map(<[Self]>::to_vec)
            .collect()
    }
}
