//! A map with its walks and its rides, and the pairs of places that a leap might join.

use std::sync::Arc;

use super::leaps::Leap;
use super::map::Map;
use super::rims::Rims;
use super::{rides, walks};
use crate::monitor::ProgressMonitor;

/// Where a character can stand in one world, and where it can walk from there. A clone shares all
/// of it.
#[derive(Clone)]
pub struct Graph {
    map: Arc<Map>,
    rims: Arc<Rims>,
    rides: Arc<[Leap]>,
    /// For each patch, what its exposure multiplies costs by, if there are threats to avoid.
    pub(super) tolls: Option<Arc<[f32]>>,
}

impl Graph {
    /// `None` if the work was stopped.
    pub(super) fn new(mut map: Map, monitor: &ProgressMonitor) -> Option<Self> {
        map.walks = walks::find(&map, monitor)?;
        walks::find_islands(&mut map);
        let rims = Rims::new(&map, monitor)?;
        let rides = rides::find(&map, monitor);
        if monitor.is_stopped() {
            return None;
        }
        Some(Self {
            map: Arc::new(map),
            rims: Arc::new(rims),
            rides: rides.into(),
            tolls: None,
        })
    }

    pub(crate) fn map(&self) -> &Map {
        &self.map
    }

    pub(super) fn rims(&self) -> &Rims {
        &self.rims
    }

    /// The rides that have worked.
    pub(super) fn rides(&self) -> &[Leap] {
        &self.rides
    }
}
