//! The tints as a model.

use std::sync::Arc;

use parapet_runtime::level::{Alpha, Material, Mesh, Model, Node, Object, Primitive, REVIEW_NAME};

use crate::fan::fan;
use crate::tints::{Class, Survey};

/// Each class floats this many metres farther off its wall than the one before, since viewers have no other way to layer them.
const LIFT: f32 = 0.005;

impl Survey {
    /// The tints as an object to add to a level that is about to be exported. Opening that file leaves it out.
    ///
    /// `look` gives each class its name and its colour, in linear RGBA.
    pub fn to_object(&self, look: impl Fn(Class) -> (String, [f32; 4])) -> Object {
        let mut model = Model::default();
        for (layer, class) in Class::ALL.into_iter().enumerate() {
            let (mut part, mut material) = (Primitive::default(), Material::default());
            for (key, tile) in &self.tiles {
                for tint in tile
                    .tints()
                    .filter(|tint| tint.class == class && !tint.barred)
                {
                    let (first, offset) = (
                        part.positions.len() as u32,
                        key.origin() + tint.normal * (tint.error + LIFT * (layer + 1) as f32),
                    );
                    part.positions
                        .extend(tint.corners().map(|(corner, _)| corner + offset));
                    part.triangles.extend(fan(first, part.positions.len()));
                }
            }
            (
                (material.name, material.color),
                material.alpha,
                material.unlit,
            ) = (look(class), Alpha::Blend, true);
            let (mut node, mut mesh) = (Node::default(), Mesh::default());
            (node.name, part.material) = (material.name.clone(), Arc::new(material));
            mesh.primitives.push(part);
            node.mesh = Some(Arc::new(mesh));
            model.nodes.push(node);
        }
        Object::new(REVIEW_NAME, Arc::new(model))
    }
}
