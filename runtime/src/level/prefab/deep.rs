//! Changing objects wherever they are, within prefabs too.

use std::collections::HashMap;
use std::sync::Arc;

use crate::level::{Model, Object};

/// One change, such as a new export of a file, for many objects and all within their prefabs. Copies
/// that shared a prefab still do afterwards.
pub struct DeepChange<F> {
    /// Returns whether it changed the object, whose prefab is then left alone.
    change: F,
    /// By the address of a prefab's model.
    visited: HashMap<*const Model, Visited>,
}

struct Visited {
    /// Keeps the address from being used again.
    _old: Arc<Model>,
    new: Option<Arc<Model>>,
}

impl<F: FnMut(&mut Object) -> bool> DeepChange<F> {
    /// `change` returns whether it changed an object.
    pub fn new(change: F) -> Self {
        Self {
            change,
            visited: HashMap::new(),
        }
    }

    /// Returns whether the object, or anything within it, has changed.
    pub fn apply(&mut self, object: &mut Object) -> bool {
        if (self.change)(object) {
            return true;
        }
        let Some(model) = self.changed_model(&object.model) else {
            return false;
        };
        object.model = model;
        true
    }

    /// Another model, if this is a prefab's in which anything changes.
    pub fn changed_model(&mut self, model: &Arc<Model>) -> Option<Arc<Model>> {
        let prefab = model.prefab()?;
        if let Some(visited) = self.visited.get(&Arc::as_ptr(model)) {
            return visited.new.clone();
        }
        let mut changed = Vec::new();
        for (id, object) in prefab.level().own_objects() {
            let mut object = object.clone();
            if self.apply(&mut object) {
                changed.push((id, object));
            }
        }
        let new = (!changed.is_empty()).then(|| {
            let mut level = prefab.level().clone();
            level.objects.extend(changed);
            prefab.with_level(level, false).into_model()
        });
        let visited = Visited {
            _old: model.clone(),
            new: new.clone(),
        };
        self.visited.insert(Arc::as_ptr(model), visited);
        new
    }
}
