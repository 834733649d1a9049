//! Followers: they arrive, leap, take cover, recover and keep clear, by `step` alone.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Mode, State, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::tactics::{Follower, PathQuery, Progress};
use parapet_runtime::world::World;
use parapet_survey::tactics::Battlefield;

use crate::scenes::random_level;
use crate::tactics::{random_floor, spots};
use crate::{bake, bake_for, field};

const START: &str = "{ kind = 'start', at = [0, 0, 10] }";

struct Bot<'a> {
    follower: Follower,
    rules: Rules<'a>,
    state: State,
    history: Vec<State>,
}

impl<'a> Bot<'a> {
    fn new(field: &'a Battlefield, feet: Vec3) -> Self {
        Self {
            follower: Follower::new(field.tactics()),
            rules: field.rules(),
            state: State::new(feet, 0.0),
            history: Vec::new(),
        }
    }

    fn going(field: &'a Battlefield, from: Vec3, to: Vec3) -> Self {
        let mut bot = Self::new(field, from);
        let path = field.tactics().path(&PathQuery::new(from, to), bot.rules);
        bot.follower
            .follow(path.unwrap_or_else(|| panic!("no path to {to}")));
        bot
    }

    fn tick(&mut self, others: &[Vec3]) {
        let input = self.follower.input(&self.state, self.rules, others);
        let (state, events) = step(&self.state, &input, self.rules.profile, self.rules.world);
        assert!(!events.iter().any(|event| event.is_fatal()));
        self.state = state;
        self.history.push(state);
    }

    fn wait(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick(&[]));
    }

    fn finish(&mut self) -> Progress {
        self.tick(&[]);
        while self.follower.progress() == Progress::Moving && self.history.len() < 3600 {
            self.tick(&[]);
        }
        self.follower.progress()
    }

    #[track_caller]
    fn arrives_at(&mut self, goal: Vec3) {
        assert_eq!(self.finish(), Progress::Arrived, "{}", self.state.position);
        let feet = self.state.position;
        assert!(feet.distance(goal) < 0.6, "{feet} is not {goal}");
    }

    fn has_been(&self, mode: &str) -> bool {
        self.history.iter().any(|state| state.mode.name() == mode)
    }
}

#[test]
fn a_follower_arrives_on_every_path_of_random_levels() {
    let mut leaps = 0;
    for (seed, profile) in (1..=4).zip(Profile::built_in_names()) {
        let field = bake_for(&random_level(seed), &Profile::load(profile).unwrap());
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..40 {
            let [from, to] = [0; 2].map(|_| random_floor(&field, &mut random));
            if let Some(path) = field
                .tactics()
                .path(&PathQuery::new(from, to), field.rules())
            {
                leaps += path.leaps();
                Bot::going(&field, from, to).arrives_at(to);
            }
        }
    }
    assert!(leaps > 20, "{leaps}");
}

#[test]
fn across_open_ground_it_sprints_nearly_straight() {
    let field = bake(&field("", START));
    let [from, to] = [Vec3::new(-20.0, 0.0, -9.0), Vec3::new(22.0, 0.0, 14.0)];
    let mut bot = Bot::going(&field, from, to);
    bot.arrives_at(to);
    let sprint = from.distance(to) / 9.0;
    let seconds = bot.history.len() as f32 / 60.0;
    assert!(seconds < 1.08 * sprint + 0.5, "{seconds} against {sprint}");
}

#[test]
fn it_climbs_wall_runs_and_rides_where_nothing_else_leads_on() {
    let deck = "{ size = [6, 1, 6], at = [0, -1, 10] }";
    let scenes = [
        (
            "climb",
            "{ size = [6, 3.8, 6], at = [0, -1, 4] }",
            [0.0, 2.8, 4.0],
        ),
        (
            "wall_run",
            "{ size = [6, 1, 6], at = [0, -1, -11] },
             { size = [1, 8, 16], at = [2.5, -2, -0.5], tags = ['NoClimb'] }",
            [0.0, 0.0, -11.0],
        ),
        (
            "ladder",
            "{ size = [6, 10, 6], at = [0, -1, 4] },
             { shape = 'ladder', size = [0.8, 9, 0.1], at = [0, 0, 7.05] }",
            [0.0, 9.0, 4.0],
        ),
    ];
    let mut profile = Profile::default();
    profile.dash.enabled = false;
    profile.jump.double_jump = false;
    for (mode, blocks, goal) in scenes {
        let text = format!("version = 2\nblock = [{deck}, {blocks}]\nmarker = [{START}]");
        let field = bake_for(&Level::from_toml("scene", &text).unwrap(), &profile);
        let mut bot = Bot::going(&field, Vec3::Z * 11.0, goal.into());
        bot.arrives_at(goal.into());
        assert!(bot.has_been(mode), "{mode}");
    }
}

#[test]
fn it_vaults_a_long_barrier_and_goes_round_a_short_one() {
    for (length, goes_over) in [(50, true), (3, false)] {
        let field = bake(&field(
            &format!("{{ size = [{length}, 1.15, 0.4] }}"),
            START,
        ));
        let mut bot = Bot::going(&field, Vec3::Z * 4.0, Vec3::Z * -4.0);
        bot.arrives_at(Vec3::Z * -4.0);
        let is_vault = |state: &State| matches!(state.mode, Mode::Climb(climb) if climb.vault);
        assert_eq!(bot.history.iter().any(is_vault), goes_over);
    }
}

#[test]
fn it_ducks_to_step_up_under_a_low_ceiling() {
    // The ceiling clears a standing head everywhere but over the step.
    let blocks = "{ size = [4, 0.3, 4] }, { size = [9, 0.2, 9], at = [0, 1.9, 0] }";
    let field = bake(&field(blocks, START));
    let goal = Vec3::Y * 0.3;
    let mut bot = Bot::going(&field, Vec3::Z * 8.0, goal);
    bot.arrives_at(goal);
    assert!(bot.state.crouched);
    assert!(bot.history.len() < 3 * 60, "{}", bot.history.len());
}

#[test]
fn it_takes_each_spot_and_peeks_in_each_way_that_is_offered() {
    let blocks = "{ size = [4, 1.15, 0.6] }, { size = [3, 2.2, 0.6], at = [7, 0, 0], yaw = 15 }";
    for profile in ["default", "adventure"] {
        let field = bake_for(&field(blocks, START), &Profile::load(profile).unwrap());
        let threat = Vec3::new(3.0, 0.0, -25.0);
        let found = spots(&field, Vec3::new(3.0, 0.0, 8.0), &[threat]);
        assert!(found.iter().map(|it| it.fire().len()).sum::<usize>() >= 7);
        let mut bot = Bot::new(&field, Vec3::Z * 10.0);
        bot.follower.look_at = Some(Vec3::new(40.0, 1.0, 30.0));
        for spot in found {
            bot.follower.take_cover(spot.clone(), [threat]);
            assert_eq!(bot.finish(), Progress::InCover);
            for peek in spot.fire().iter().copied().map(Some).chain([None]) {
                bot.follower.peek = peek;
                bot.wait(20);
                assert!(matches!(bot.state.mode, Mode::Cover(cover) if cover.peek == peek));
                assert!(bot.state.position.distance(spot.stance) < 0.1);
            }
            assert_eq!(bot.state.crouched, spot.crouched);
        }
        assert!(!bot.has_been("hurdle"));
    }
}

#[test]
fn it_recovers_from_being_thrown_on_its_way_and_out_of_its_spot() {
    let field = bake(&field("{ size = [12, 3, 0.6] }", START));
    let goal = Vec3::new(0.0, 0.0, -8.0);
    for turn in 0..8 {
        let mut bot = Bot::going(&field, Vec3::Z * 8.0, goal);
        bot.wait(20 + 10 * turn);
        let (sin, cos) = (turn as f32).sin_cos();
        bot.state.launch(Vec3::new(9.0 * sin, 7.0, 9.0 * cos));
        bot.arrives_at(goal);
    }

    let spot = spots(&field, Vec3::Z * 3.0, &[Vec3::Z * -20.0]).remove(0);
    let mut bot = Bot::new(&field, Vec3::Z * 3.0);
    bot.follower.take_cover(spot.clone(), []);
    assert_eq!(bot.finish(), Progress::InCover);
    bot.state.launch(Vec3::new(0.0, 5.0, 8.0));
    bot.wait(10);
    assert_eq!(bot.finish(), Progress::InCover);
    assert!(bot.state.position.distance(spot.stance) < 0.1);
}

#[test]
fn it_finds_a_way_round_what_was_not_baked_and_gives_up_when_it_is_shut_in() {
    let baked = bake(&field("", START));
    let profile = Profile::default();
    let goal = Vec3::Z * -8.0;
    let crate_in_the_way = World::new(&field("{ size = [2.5, 2, 1] }", START), &profile);
    let mut bot = Bot::going(&baked, Vec3::Z * 8.0, goal);
    bot.rules = Rules::new(&crate_in_the_way, &profile);
    bot.arrives_at(goal);

    let cell = "{ size = [4, 6, 4], at = [0, 0, 8], walls = 0.3 }";
    let shut_in = World::new(&field(cell, START), &profile);
    let mut bot = Bot::going(&baked, Vec3::Z * 8.0, goal);
    bot.rules = Rules::new(&shut_in, &profile);
    assert_eq!(bot.finish(), Progress::Blocked);
}

#[test]
fn two_that_meet_head_on_keep_clear_of_each_other() {
    let field = bake(&field("", START));
    let ends = [Vec3::X * 12.0, Vec3::X * -12.0];
    let mut bots = [0, 1].map(|it| Bot::going(&field, ends[it], ends[1 - it]));
    let mut nearest = f32::MAX;
    for _ in 0..300 {
        let feet = [0, 1].map(|it| bots[it].state.position);
        nearest = nearest.min(feet[0].distance(feet[1]));
        bots.iter_mut().for_each(|bot| bot.tick(&feet));
    }
    assert!(nearest > 0.7, "{nearest}");
    bots[0].arrives_at(ends[1]);
    bots[1].arrives_at(ends[0]);
}

#[test]
fn it_starts_afresh_after_a_respawn_or_a_restart_and_gives_up_in_the_void() {
    let field = bake(&field("{ size = [6, 2.6, 6] }", START));
    let top = Vec3::Y * 2.6;
    let mut bot = Bot::going(&field, Vec3::Z * 8.0, top);
    while bot.state.position.y < 0.3 {
        bot.tick(&[]);
    }
    bot.state.teleport(Vec3::new(0.0, 0.0, -29.0), 0.0);
    bot.arrives_at(top);

    let mut bot = Bot::going(&field, Vec3::Z * 25.0, top);
    bot.state.tick = 36_000;
    bot.wait(30);
    bot.state.tick = 0;
    bot.arrives_at(top);

    bot.state.teleport(Vec3::X * 50.0, 0.0);
    assert_eq!(bot.finish(), Progress::Blocked);
}

#[test]
fn a_spot_or_a_path_of_an_earlier_bake_is_found_again() {
    let barrier = "{ size = [4, 1.15, 0.6] }";
    let before = bake(&field(barrier, START));
    let after = bake(&field(
        &format!("{barrier}, {{ size = [9, 2, 9], at = [-20, 0, -20] }}"),
        START,
    ));
    let mut bot = Bot::new(&after, Vec3::Z * 9.0);
    let spot = spots(&before, Vec3::Z * 3.0, &[Vec3::Z * -20.0]).remove(0);
    bot.follower.take_cover(spot, []);
    assert_eq!(bot.finish(), Progress::InCover);
    assert!(bot.history.len() < 120);

    let query = PathQuery::new(bot.state.position, Vec3::Z * -6.0);
    bot.follower
        .follow(before.tactics().path(&query, before.rules()).unwrap());
    bot.arrives_at(query.to);
}
