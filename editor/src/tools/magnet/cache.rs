//! The features of each mesh, found when the mouse first comes near it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use parapet_runtime::level::Mesh;
use parapet_runtime::world::Features;

/// A mesh of more triangles than this would hold up a frame, so it is done on another thread.
const MOST_TRIANGLES_AT_ONCE: usize = 10_000;

#[derive(Default)]
pub(super) struct FeatureCache {
    /// By the mesh's address. Tools only read the magnet, hence the lock.
    entries: Mutex<HashMap<usize, Entry>>,
}

struct Entry {
    /// Keeps another mesh from getting the same address.
    mesh: Weak<Mesh>,
    features: Arc<OnceLock<Arc<Features>>>,
}

impl FeatureCache {
    /// Returns `None` while those of a dense mesh are still being found.
    pub fn of(&self, mesh: &Arc<Mesh>) -> Option<Arc<Features>> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.entry(Arc::as_ptr(mesh).addr());
        let entry = entry.or_insert_with(|| Entry::begin(mesh));
        entry.features.get().cloned()
    }

    /// Drops the features of meshes that no longer exist.
    pub fn forget_unused(&mut self) {
        if let Ok(entries) = self.entries.get_mut() {
            entries.retain(|_, entry| entry.mesh.strong_count() > 0);
        }
    }
}

impl Entry {
    fn begin(mesh: &Arc<Mesh>) -> Self {
        let entry = Self {
            mesh: Arc::downgrade(mesh),
            features: Arc::default(),
        };
        let primitives = mesh.primitives.iter();
        let triangles: usize = primitives.map(|it| it.triangles.len()).sum();
        let mesh = mesh.clone();
        let features = entry.features.clone();
        let find = move || {
            features.get_or_init(|| Arc::new(Features::of(&mesh)));
        };
        if triangles <= MOST_TRIANGLES_AT_ONCE {
            find();
        } else {
            rayon::spawn(find);
        }
        entry
    }
}
