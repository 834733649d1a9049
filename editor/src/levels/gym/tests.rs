//! The gym's signs tell the truth.

use parapet_runtime::level::{Kind, Level};
use parapet_runtime::movement::{Button, State};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::{Hit, World};

use super::jumps::sprint_ahead;
use super::*;

struct Gym {
    profile: Profile,
    level: Level,
    world: World,
}

struct Exhibit {
    /// The centre of its base.
    at: Vec3,
    size: Vec3,
}

impl Gym {
    fn new(profile: Profile) -> Self {
        let level = Level::from_toml("gym", &text(&profile)).unwrap();
        let world = World::new(&level, &profile);
        Self {
            profile,
            level,
            world,
        }
    }

    fn rules(&self) -> Rules<'_> {
        Rules::new(&self.world, &self.profile)
    }

    /// The first block whose label has this ending.
    fn exhibit(&self, ending: &str) -> Exhibit {
        for object in self.level.objects.values() {
            if let Kind::Block(block) = object.kind()
                && object.name.ends_with(ending)
            {
                return Exhibit {
                    at: object.placement.at,
                    size: block.size,
                };
            }
        }
        panic!("no label ends with {ending:?}");
    }

    /// Casts a ray at one side of an exhibit, at a share of its height.
    fn hit_side(&self, ending: &str, side: Vec3, height_share: f32) -> Hit {
        let Exhibit { at, size } = self.exhibit(ending);
        let outside = at + side * (size / 2.0 + 0.2);
        let origin = outside + Vec3::Y * size.y * height_share;
        self.world.ray(origin, -side, 1.0).unwrap()
    }

    /// Whether a sprint along a gap's near platform and a jump from its edge end on the far one.
    fn jump_clears(&self, ending: &str) -> bool {
        let Exhibit { at, size } = self.exhibit(ending);
        let edge_z = at.z - size.z / 2.0;
        let mut state = State::new(at + size * Vec3::new(0.0, 1.0, 0.5), 0.0);
        loop {
            let is_past_edge = state.position.z < edge_z;
            let was_airborne = !state.is_grounded();
            let jump = is_past_edge.then_some(Button::Jump);
            state = sprint_ahead(&state, jump, &self.profile, &self.world);
            if is_past_edge && was_airborne && state.is_grounded() {
                return state.position.y > size.y / 2.0;
            }
        }
    }
}

#[test]
fn the_labels_on_cover_and_walls_are_what_the_rules_say() {
    let gym = Gym::new(Profile::default());
    for (label, expected) in [
        ("high: too low", Some("low")),
        ("half cover", Some("half")),
        ("still half", Some("half")),
        ("full cover", Some("full")),
        ("no cover", None),
        ("wide: cover", Some("full")),
    ] {
        let hit = gym.hit_side(label, Vec3::Z, 0.5);
        let cover = gym.rules().assess(&hit).cover.ok();
        assert_eq!(cover.map(|cover| cover.class.name()), expected, "{label}");
    }
    for (label, expected) in [
        ("too low to run", false),
        ("high: runnable", true),
        ("too short to run", false),
        ("long: runnable", true),
    ] {
        let hit = gym.hit_side(label, Vec3::X, 0.9);
        let is_runnable = gym.rules().assess(&hit).wall_run.is_ok();
        assert_eq!(is_runnable, expected, "{label}");
    }
}

#[test]
fn a_jump_from_the_edge_clears_the_gap_that_is_within_it_and_not_the_other() {
    for name in Profile::built_in_names() {
        let gym = Gym::new(Profile::load(name).unwrap());
        assert!(gym.jump_clears("within a jump"), "{name}");
        assert!(!gym.jump_clears("beyond a jump"), "{name}");
    }
}

#[test]
fn the_labels_on_hurdles_and_hangs_are_what_the_moves_say() {
    let gym = Gym::new(Profile::load("adventure").unwrap());
    for (label, height_share, expected) in [
        ("a hurdle", 0.5, "Hurdle"),
        ("no hurdle", 0.5, "No hurdle"),
        ("a hang", 0.98, "Hang"),
        ("no hang", 0.98, "No hang"),
    ] {
        let hit = gym.hit_side(label, Vec3::Z, height_share);
        let remarks = parapet_survey::moves::explain(gym.rules(), &hit);
        assert!(
            remarks.iter().any(|it| it.sentence.starts_with(expected)),
            "{label}: {remarks:?}"
        );
    }
}
