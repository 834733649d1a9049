//! Scenes of boxes, and a character to drive through them. Tests speak in the scene's own frame,
//! which may be turned.

use parapet_runtime::glam::{Affine3A, Quat, Vec2, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Button, Event, Input, State, Stepper};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

pub const YAWS: [f32; 4] = [0.0, 37.0, 180.0, 251.0];
pub const RATES: [u32; 3] = [30, 60, 120];
pub const FORWARD: Vec2 = Vec2::Y;
pub const STILL: Vec2 = Vec2::ZERO;

#[derive(Clone, Default)]
pub struct Scene {
    text: String,
    yaw: f32,
    offset: Vec3,
}

impl Scene {
    /// A floor at height 0.
    pub fn floor() -> Self {
        Self::default().solid([-100.0, -1.0, -100.0], [100.0, 0.0, 100.0])
    }

    pub fn solid(self, min: [f32; 3], max: [f32; 3]) -> Self {
        self.with(min, max, "")
    }

    /// A block that fills a box, with more lines of a level file.
    pub fn with(mut self, min: [f32; 3], max: [f32; 3], lines: &str) -> Self {
        self.add_box("block", min, max, lines);
        self
    }

    /// A marker of this kind that fills a box.
    pub fn marked(mut self, min: [f32; 3], max: [f32; 3], kind: &str, lines: &str) -> Self {
        self.add_box("marker", min, max, &format!("kind = {kind:?}\n{lines}"));
        self
    }

    /// A jump pad or a zipline.
    pub fn leading(mut self, kind: &str, at: [f32; 3], to: [f32; 3]) -> Self {
        self.text += &format!("[[marker]]\nkind = {kind:?}\nat = {at:?}\nto = {to:?}\n");
        self
    }

    fn add_box(&mut self, table: &str, min: [f32; 3], max: [f32; 3], lines: &str) {
        let min = Vec3::from(min);
        let max = Vec3::from(max);
        let size = (max - min).to_array();
        let at = min.midpoint(max).with_y(min.y).to_array();
        self.text += &format!("[[{table}]]\nsize = {size:?}\nat = {at:?}\n{lines}\n");
    }

    pub fn turned(&self, yaw: f32) -> Self {
        Self {
            yaw,
            ..self.clone()
        }
    }

    pub fn moved(&self, offset: Vec3) -> Self {
        Self {
            offset,
            ..self.clone()
        }
    }

    /// From the scene's frame to the world.
    fn frame(&self) -> Affine3A {
        let rotation = Quat::from_rotation_y(self.yaw.to_radians());
        Affine3A::from_rotation_translation(rotation, self.offset)
    }

    pub fn level(&self) -> Level {
        let mut level = Level::from_toml("scene", &format!("version = 2\n{}", self.text)).unwrap();
        for object in level.objects.values_mut() {
            object.placement.at = self.frame().transform_point3(object.placement.at);
            object.placement.turn.y += self.yaw;
            object.carry_target(self.frame());
        }
        level
    }

    /// A character with its feet at a point, facing along the scene's −Z.
    pub fn play(&self, at: [f32; 3]) -> Player {
        let profile = Profile::default();
        let frame = self.frame();
        let state = State::new(frame.transform_point3(at.into()), self.yaw);
        let world = World::new(&self.level(), &profile);
        Player {
            world,
            profile,
            state,
            stepper: Stepper::default(),
            history: Vec::new(),
            events: Vec::new(),
            yaw: 0.0,
            pitch: 0.0,
            steers_in_air: false,
            frame,
            frame_yaw: self.yaw,
        }
    }
}

pub struct Player {
    pub world: World,
    pub profile: Profile,
    pub state: State,
    pub stepper: Stepper,
    /// The state after each tick, with its position and velocity in the scene's frame.
    pub history: Vec<State>,
    pub events: Vec<Event>,
    pub yaw: f32,
    pub pitch: f32,
    pub steers_in_air: bool,
    frame: Affine3A,
    frame_yaw: f32,
}

impl Player {
    pub fn moving(mut self, velocity: [f32; 3]) -> Self {
        self.state.velocity = self.frame.transform_vector3(velocity.into());
        self
    }

    pub fn at_rate(self, rate: u32) -> Self {
        Self {
            stepper: Stepper::at_rate(rate),
            ..self
        }
    }

    pub fn using(self, profile: &str) -> Self {
        Self {
            profile: Profile::load(profile).unwrap(),
            ..self
        }
    }

    pub fn looking(self, yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, ..self }
    }

    pub fn input(&self, movement: Vec2, held: &[Button]) -> Input {
        let mut input = Input::new(movement, self.yaw + self.frame_yaw, held.iter().copied());
        input.pitch = self.pitch;
        input.steers_in_air = self.steers_in_air;
        input
    }

    pub fn tick(&mut self, movement: Vec2, held: &[Button]) -> &mut Self {
        let input = self.input(movement, held);
        let (state, events) = self
            .stepper
            .step(&self.state, &input, &self.profile, &self.world);
        self.state = state;
        self.events.extend(events.iter());
        let mut local = state;
        local.position = self.at();
        local.velocity = self.velocity();
        self.history.push(local);
        self
    }

    pub fn hold(&mut self, seconds: f32, movement: Vec2, held: &[Button]) -> &mut Self {
        let ticks = (seconds * self.stepper.rate() as f32).round() as u32;
        for _ in 0..ticks {
            self.tick(movement, held);
        }
        self
    }

    /// Holds the input until the mode is this one, which must be within a few seconds.
    #[track_caller]
    pub fn until(&mut self, mode: &str, movement: Vec2, held: &[Button]) -> &mut Self {
        for _ in 0..4 * self.stepper.rate() {
            if self.tick(movement, held).mode() == mode {
                return self;
            }
        }
        panic!(
            "never in {mode}, only {:?}, ending at {}",
            self.modes(),
            self.at()
        );
    }

    /// The feet, in the scene's frame.
    pub fn at(&self) -> Vec3 {
        let to_scene = self.frame.as_daffine3().inverse();
        to_scene
            .transform_point3(self.state.position.as_dvec3())
            .as_vec3()
    }

    /// In the scene's frame.
    pub fn velocity(&self) -> Vec3 {
        self.frame.inverse().transform_vector3(self.state.velocity)
    }

    /// The horizontal speed.
    pub fn speed(&self) -> f32 {
        self.velocity().with_y(0.0).length()
    }

    pub fn mode(&self) -> &'static str {
        self.state.mode.name()
    }

    /// The modes so far, each once for each time that it was entered.
    pub fn modes(&self) -> Vec<&'static str> {
        let mut modes: Vec<_> = self.history.iter().map(|state| state.mode.name()).collect();
        modes.dedup();
        modes
    }

    pub fn during(&self, mode: &str) -> Vec<State> {
        self.history
            .iter()
            .filter(|state| state.mode.name() == mode)
            .copied()
            .collect()
    }

    pub fn highest(&self) -> f32 {
        self.history
            .iter()
            .map(|state| state.position.y)
            .fold(f32::MIN, f32::max)
    }

    pub fn count(&self, event: Event) -> usize {
        self.events.iter().filter(|other| **other == event).count()
    }
}

#[track_caller]
pub fn near(found: f32, expected: f32, within: f32) {
    assert!(
        (found - expected).abs() <= within,
        "{found} is not within {within} of {expected}"
    );
}
