//! What is painted over a fight: tracers, sparks, and the health of those who are hurt.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Color32, Rect, Stroke, Vec2, vec2};
use parapet_runtime::world::World;
use parapet_survey::skirmish::{FULL_HEALTH, Shot, Struck};

use super::bout::Bout;
use super::reasoning;
use crate::play::colors::{ALERT, DARK_EDGE};
use crate::viewport::Canvas;

/// A tracer fades in this many seconds, and a spark in this many.
const TRACER_SECONDS: f32 = 0.14;
const SPARK_SECONDS: f32 = 0.3;
/// A tracer is drawn in this many parts, each only if it is in sight.
const TRACER_PARTS: u32 = 12;
/// It starts this many metres ahead of the eye, and this many below it.
const MUZZLE_AHEAD: f32 = 0.5;
const MUZZLE_BELOW: f32 = 0.15;
const TRACER: Color32 = Color32::from_rgb(255, 235, 150);
const SPARK: Color32 = Color32::from_rgb(255, 200, 60);
const DUST: Color32 = Color32::from_gray(225);
const SPARK_COUNT: u32 = 9;
/// Sparks fly this many metres, and start this many off their surface so that it doesn't hide them.
const SPARK_REACH: f32 = 0.55;
const SPARK_LIFT: f32 = 0.05;
/// In points.
const HEALTH_BAR: Vec2 = vec2(28.0, 3.0);
/// It is this many metres above the head.
const ABOVE_HEAD: f32 = 0.25;

impl Bout {
    /// With `explains`, it also shows why one bot chose its spot.
    pub fn paint(&self, canvas: &Canvas, world: &World, explains: bool) {
        for (tick, shot) in &self.shots {
            let age = self.seconds_since(*tick);
            if age < TRACER_SECONDS {
                paint_tracer(canvas, world, shot, age / TRACER_SECONDS);
            }
            if age < SPARK_SECONDS {
                paint_impact(canvas, world, shot, *tick, age / SPARK_SECONDS);
            }
        }
        for fighter in (0..self.suits.len()).filter(|it| self.suits[*it].is_some()) {
            self.paint_health(canvas, world, fighter);
        }
        if explains {
            reasoning::paint(self, canvas);
        }
    }

    fn paint_health(&self, canvas: &Canvas, world: &World, fighter: usize) {
        let share = self.fight.fighters[fighter].health / FULL_HEALTH;
        let head = self
            .state_shown(fighter)
            .eye(self.fight.field().rules().profile);
        if share <= 0.0 || share >= 1.0 || !canvas.camera.sees(world, head) {
            return;
        }
        if let Some(center) = canvas.project(head + Vec3::Y * ABOVE_HEAD) {
            let bar = Rect::from_center_size(center - vec2(0.0, HEALTH_BAR.y), HEALTH_BAR);
            let filled = Rect::from_min_size(bar.min, HEALTH_BAR * vec2(share, 1.0));
            canvas.painter.rect_filled(bar.expand(1.0), 1.0, DARK_EDGE);
            canvas.painter.rect_filled(filled, 0.0, Color32::WHITE);
        }
    }
}

/// `age` is from 0 to 1.
fn paint_tracer(canvas: &Canvas, world: &World, shot: &Shot, age: f32) {
    let muzzle = shot.from.move_towards(shot.to, MUZZLE_AHEAD) - Vec3::Y * MUZZLE_BELOW;
    let stroke = Stroke::new(1.5, TRACER.gamma_multiply(1.0 - age));
    for part in 0..TRACER_PARTS {
        let ends = [part, part + 1].map(|it| muzzle.lerp(shot.to, it as f32 / TRACER_PARTS as f32));
        if canvas.camera.sees(world, ends[0].midpoint(ends[1])) {
            canvas.line(ends[0], ends[1], stroke);
        }
    }
}

/// Cover that has stopped a shot throws sparks, a body flashes, and anything else puffs dust.
fn paint_impact(canvas: &Canvas, world: &World, shot: &Shot, tick: u64, age: f32) {
    let fade = 1.0 - age;
    match shot.struck {
        Struck::Cover(normal) => paint_sparks(canvas, world, shot.to, normal, tick, age),
        Struck::Fighter(_) if canvas.camera.sees(world, shot.to) => {
            canvas.dot(shot.to, 3.0 + 4.0 * age, ALERT.gamma_multiply(fade));
        }
        Struck::Level(normal) if canvas.camera.sees(world, shot.to + normal * SPARK_LIFT) => {
            canvas.dot(shot.to, 2.0 + 3.0 * age, DUST.gamma_multiply(0.7 * fade));
        }
        _ => {}
    }
}

/// Each spark is drawn if its tip is in sight, so some show over the cover that one hides behind.
fn paint_sparks(canvas: &Canvas, world: &World, at: Vec3, normal: Vec3, seed: u64, age: f32) {
    let mut random = fastrand::Rng::with_seed(seed);
    let start = at + normal * SPARK_LIFT;
    let stroke = Stroke::new(2.0, Color32::WHITE.lerp_to_gamma(SPARK, age.sqrt()));
    for _ in 0..SPARK_COUNT {
        let scatter = Vec3::from_array([0; 3].map(|_| 2.0 * random.f32() - 1.0));
        let way = (normal + Vec3::Y + 1.5 * scatter.reject_from(normal)).normalize_or(normal);
        let tip = start + way * SPARK_REACH * age.sqrt();
        if canvas.camera.sees(world, tip) {
            canvas.line(start.lerp(tip, 0.5 + 0.4 * age), tip, stroke);
        }
    }
}
