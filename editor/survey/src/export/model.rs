//! The tints as a model.

use std::sync::Arc;

use parapet_runtime::level::{Alpha, Material, Mesh, Model, Node, Object, Primitive, REVIEW_NAME};

use crate::classes::Class;
use crate::fan::fan;
use crate::tints::Survey;

/// Each class floats this many metres farther off its wall than the one before, since viewers have
/// no other way to layer them.
const LAYER_SPACING: f32 = 0.005;

impl Survey {
    /// The tints as an object to add to a level that is about to be exported. Opening that file
    /// leaves it out.
    ///
    /// `to_linear` turns an sRGB colour into the linear one that glTF wants.
    pub fn to_object(&self, to_linear: impl Fn([u8; 3]) -> [f32; 3]) -> Object {
        let mut model = Model::default();
        for class in Class::ALL {
            let spec = class.spec();
            let [red, green, blue] = to_linear(spec.look.usual_color);
            let mut material = Material::default();
            material.name = spec.label.into();
            material.color = [red, green, blue, spec.look.export_opacity];
            material.alpha = Alpha::Blend;
            material.unlit = true;

            let mut primitive = self.triangles_of(class);
            primitive.material = Arc::new(material);
            let mut mesh = Mesh::default();
            mesh.primitives.push(primitive);
            let mut node = Node::default();
            node.name = spec.label.into();
            node.mesh = Some(Arc::new(mesh));
            model.nodes.push(node);
        }
        Object::new(REVIEW_NAME, Arc::new(model))
    }

    /// The tints of a class that no tag rules out, in world space and lifted to their layer.
    fn triangles_of(&self, class: Class) -> Primitive {
        let lift = LAYER_SPACING * (class.index() + 1) as f32;
        let mut primitive = Primitive::default();
        for (key, tile) in &self.tiles {
            for tint in tile.tints() {
                if tint.class != class || tint.barred {
                    continue;
                }
                let first = primitive.positions.len() as u32;
                let offset = key.origin() + tint.normal * (tint.error + lift);
                let positions = tint.positions().map(|position| position + offset);
                primitive.positions.extend(positions);
                let triangles = fan(first, primitive.positions.len());
                primitive.triangles.extend(triangles);
            }
        }
        primitive
    }
}
