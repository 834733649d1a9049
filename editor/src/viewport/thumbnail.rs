//! A small picture of a level or a model, raycast on any thread with no graphics adapter.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use bevy::color::ColorToPacked;
use bevy::prelude::*;
use image::RgbaImage;
use parapet_runtime::level::{self, Level};
use parapet_runtime::world::{Bounds, Hit, World};
use parapet_survey::{Class, Survey};

use super::orbit::{Orbit, detail_of};
use super::sun::TOWARD_SUN;
use super::view_camera::ViewCamera;

/// Colours are linear.
const SKYLIGHT: Vec3 = Vec3::new(0.36, 0.40, 0.48);
const SUNLIGHT: Vec3 = Vec3::new(0.80, 0.72, 0.58);
const HIGH_BACKDROP: Vec3 = Vec3::new(0.075, 0.115, 0.19);
const LOW_BACKDROP: Vec3 = Vec3::new(0.020, 0.028, 0.050);
const TINT_OPACITY: f32 = 0.6;
/// The share of its light that a pixel on an edge keeps.
const EDGE_SHADE: f32 = 0.6;
/// Neighbouring pixels are on one face if the cosine between their normals is above this.
const SAME_FACE: f32 = 0.8;
/// The ray toward the sun starts this many metres off its surface.
const CLEAR_OF_SURFACE: f32 = 0.03;
/// A level is a long course from this many times as long as it is wide.
const ELONGATED: f32 = 4.0;
/// This many metres in the middle of one are shown, from the side.
const SHOWN_LENGTH: f32 = 70.0;

/// What is pictured.
pub(crate) struct ThumbnailScene<'a> {
    pub level: &'a Level,
    pub world: &'a World,
    /// The tints to show, if any.
    pub survey: Option<&'a Survey>,
}

/// The mean colour of each material, by its address.
#[derive(Default)]
struct MeanColors(HashMap<*const level::Material, Vec3>);

impl ThumbnailScene<'_> {
    /// As the editor first frames it, unless it is a long course, which would be a thin line.
    fn orbit(&self, aspect: f32) -> Orbit {
        let mut orbit = Orbit::default();
        let detail = detail_of(self.world);
        let whole = Bounds::around(detail.iter().copied());
        let plan = whole.size().xz();
        if plan.max_element() < (ELONGATED * plan.min_element()).max(SHOWN_LENGTH) {
            orbit.frame(&detail, aspect);
            return orbit;
        }
        if plan.y > plan.x {
            orbit.yaw = FRAC_PI_2 - orbit.yaw;
        }
        let half = whole.size().min(Vec3::splat(SHOWN_LENGTH)) / 2.0;
        let middle = Bounds::around([whole.center()]).grown(half);
        orbit.frame(&middle.corners(), aspect);
        orbit
    }

    /// `size` is in pixels. With no geometry, the picture is transparent.
    pub fn render(&self, size: UVec2) -> RgbaImage {
        if self.world.bounds().is_empty() {
            return RgbaImage::new(size.x, size.y);
        }
        let orbit = self.orbit(size.x as f32 / size.y as f32);
        let camera = ViewCamera {
            is_cutaway: true,
            ..orbit.camera(Rect::from_corners(Vec2::ZERO, size.as_vec2()))
        };
        let mut colors = MeanColors::default();
        let mut row_above: Vec<Option<Hit>> = vec![None; size.x as usize];
        RgbaImage::from_fn(size.x, size.y, |x, y| {
            let hit = camera.pick(self.world, UVec2::new(x, y).as_vec2() + 0.5);
            let above = std::mem::replace(&mut row_above[x as usize], hit);
            let left = row_above[x.saturating_sub(1) as usize];
            let color = match hit {
                None => HIGH_BACKDROP.lerp(LOW_BACKDROP, y as f32 / size.y as f32),
                Some(hit) if is_one_face(hit, left) && is_one_face(hit, above) => {
                    self.shade(&hit, &mut colors)
                }
                Some(hit) => self.shade(&hit, &mut colors) * EDGE_SHADE,
            };
            image::Rgba(Srgba::from(LinearRgba::from_vec3(color)).to_u8_array())
        })
    }

    fn shade(&self, hit: &Hit, colors: &mut MeanColors) -> Vec3 {
        let origin = hit.point + hit.normal * CLEAR_OF_SURFACE;
        let shadow = self
            .world
            .pick_in_cutaway(origin, TOWARD_SUN.normalize(), |_| true);
        let sun = hit.normal.dot(TOWARD_SUN).max(0.0) * f32::from(shadow.is_none());
        let light = SKYLIGHT * (0.8 + 0.2 * hit.normal.y) + SUNLIGHT * sun;
        let material = self.material_at(hit);
        let mut color = light * material.map_or(Vec3::ONE, |material| colors.of(material));

        let reading = self
            .survey
            .map(|survey| survey.read(hit))
            .unwrap_or_default();
        if let Some(class) = Class::ALL.into_iter().find(|class| reading.has(*class)) {
            let [red, green, blue] = class.spec().look.usual_color;
            let tint = Color::srgb_u8(red, green, blue).to_linear().to_vec3();
            color = color.lerp(tint, TINT_OPACITY);
        }
        color
    }

    fn material_at(&self, hit: &Hit) -> Option<&Arc<level::Material>> {
        let model = self.level.objects.get(&hit.node.object)?.model();
        let mesh = model.nodes.get(hit.node.node)?.mesh.as_ref()?;
        Some(&mesh.primitives.get(hit.primitive)?.material)
    }
}

fn is_one_face(hit: Hit, neighbour: Option<Hit>) -> bool {
    neighbour.is_some_and(|it| it.node == hit.node && it.normal.dot(hit.normal) > SAME_FACE)
}

impl MeanColors {
    fn of(&mut self, material: &Arc<level::Material>) -> Vec3 {
        *self.0.entry(Arc::as_ptr(material)).or_insert_with(|| {
            let texture = material.color_texture.as_ref().and_then(mean_color);
            Vec4::from(material.color).truncate() * texture.unwrap_or(Vec3::ONE)
        })
    }
}

fn mean_color(texture: &level::Texture) -> Option<Vec3> {
    let whole = image::load_from_memory(&texture.image.bytes).ok()?;
    // Two steps, since the sum of a large picture's pixels would overflow.
    let small = whole
        .thumbnail_exact(32, 32)
        .thumbnail_exact(1, 1)
        .into_rgb8();
    let mean = Srgba::from_u8_array_no_alpha(small.get_pixel(0, 0).0);
    Some(LinearRgba::from(mean).to_vec3())
}

#[cfg(test)]
mod tests {
    use parapet_runtime::profile::Profile;

    use super::*;

    #[test]
    fn a_thumbnail_has_the_colour_of_its_block_and_then_of_the_tints() {
        let text = "[[block]]\nsize = [9, 0.2, 9]\nat = [0, -0.2, 0]\ncolor = \"#808080\"\n\
                    [[block]]\nsize = [6, 1.2, 1]\ncolor = \"#0000ff\"";
        let level = Level::from_toml("test", text).unwrap();
        let profile = Profile::default();
        let world = World::new(&level, &profile);
        let survey = Survey::new(&world, &profile);
        let count = |survey, is_wanted: fn([u8; 4]) -> bool| {
            let scene = ThumbnailScene {
                level: &level,
                world: &world,
                survey,
            };
            let thumbnail = scene.render(UVec2::new(96, 64));
            thumbnail
                .pixels()
                .filter(|pixel| is_wanted(pixel.0))
                .count()
        };
        let is_blue = |[red, _, blue, _]: [u8; 4]| red < 10 && blue > 100;
        let is_yellow = |[red, green, blue, _]: [u8; 4]| red > 180 && green > 140 && blue < 140;
        assert!(count(None, is_blue) > 100);
        assert_eq!(count(None, is_yellow), 0);
        assert!(count(Some(&survey), is_yellow) > 100);
    }
}
