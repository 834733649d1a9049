//! The survey for others: as JSON for a game's AI, and as meshes for any viewer. See docs/export.md.

mod edges;
mod model;

use glam::Vec3;
use parapet_runtime::movement::Offer;
use parapet_runtime::rules::{CoverClass, CoverSpot};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::tints::{Class, Strip, Survey};

/// Goes up only if a key changes its meaning or goes away.
const VERSION: u32 = 1;

impl Survey {
    /// Cover segments with their stances and links, wall-run strips and ledges, as versioned JSON with one on each line.
    pub fn to_json(&self) -> String {
        let (strips, body) = (self.strips(), &self.profile.body);
        let cover = self.cover_segments(&strips);
        let ends = edges::Ends::new(self, &cover);
        let of_class = |class: Class| strips.iter().filter(move |strip| strip.class == class);
        let segment = |(id, (strip, spot)): (usize, &(Strip, CoverSpot))| {
            let [left, right] = ends.of(id).map(|end| {
                let way = |offer| if offer == Some(Offer::Spin) { "spin" } else { "sprint" };
                let gap = end.gap.map(|(to, offer)| json!({"to": to, "move": way(offer)}));
                json!({"peek": end.peek.is_some(), "stance": end.peek.map(point), "next": end.next, "corner": end.corner, "gap": gap})
            });
            json!({
                "id": id, "class": spot.class.name(), "from": point(strip.ends[0][0]), "to": point(strip.ends[1][0]), "normal": point(strip.out),
                "height": number(spot.height.unwrap_or(self.rules().vertical_reach())), "stance": point(spot.stance),
                "crouched": spot.class == CoverClass::Half, "left": left, "right": right,
            })
        };
        let runs = of_class(Class::WallRun).map(|Strip { ends: [left, right], out, .. }| {
            json!({"bottom": [point(left[0]), point(right[0])], "top": [point(left[1]), point(right[1])], "normal": point(*out)})
        });
        let ledges = of_class(Class::Ledge).map(
            |Strip {
                 ends: [left, right],
                 out,
                 ..
             }| json!({"from": point(left[1]), "to": point(right[1]), "normal": point(*out)}),
        );
        let [radius, height, crouch_height] =
            [body.radius, body.height, body.crouch_height].map(number);
        format!(
            "{{\"version\": {VERSION},\n\"body\": {},\n\"cover\": {},\n\"wall_run\": {},\n\"ledges\": {}}}\n",
            json!({"radius": radius, "height": height, "crouch_height": crouch_height}),
            lines(
                cover
                    .par_iter()
                    .enumerate()
                    .map(segment)
                    .collect::<Vec<_>>()
            ),
            lines(runs),
            lines(ledges),
        )
    }

    /// The strips of full and half cover, each with what the rules say about its middle.
    pub(crate) fn cover_segments(&self, strips: &[Strip]) -> Vec<(Strip, CoverSpot)> {
        let hides = |strip: &&Strip| matches!(strip.class, Class::Cover(class) if class.hides());
        let spot = |strip: &Strip| {
            [0.5, 0.3, 0.7]
                .into_iter()
                .find_map(|share| self.cover_at(strip, share))
        };
        strips
            .par_iter()
            .filter(hides)
            .filter_map(|strip| Some((*strip, spot(strip)?)))
            .collect()
    }

    /// What the rules say at a share of the way along a strip of cover, if they find its class there.
    pub(crate) fn cover_at(&self, strip: &Strip, share: f32) -> Option<CoverSpot> {
        let ([floor, top], profile) = (strip.at(share), &self.profile);
        [profile.cover.probe_height, profile.body.step_height]
            .into_iter()
            .find_map(|height| {
                let place = floor.lerp(top, height / (top.y - floor.y).max(height));
                let hit = self.world.ray(
                    place + strip.out * profile.wall.set_back,
                    -strip.out,
                    2.0 * profile.wall.set_back,
                )?;
                self.rules()
                    .cover(&hit)
                    .ok()
                    .filter(|spot| Class::Cover(spot.class) == strip.class)
            })
    }
}

/// To the millimetre.
fn number(value: f32) -> f64 {
    (f64::from(value) * 1e3).round() / 1e3 + 0.0
}

fn point(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(number)
}

fn lines(items: impl IntoIterator<Item = Value>) -> String {
    format!(
        "[{}\n]",
        Vec::from_iter(items.into_iter().map(|item| format!("\n{item}"))).join(",")
    )
}
