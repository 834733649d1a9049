//! One fight, tick by tick. Everyone decides on what they saw before the tick, and all shots land
//! together, so no team gains by its place in the list.

use glam::Vec3;
use parapet_runtime::math::facing;
use parapet_runtime::movement::{Event, State, TICK_RATE};
use parapet_runtime::rules::Rules;
use parapet_runtime::tactics::Claims;

use super::brain::{Brain, Situation};
use super::{Shot, Struck, Terms, rifle};
use crate::tactics::{Battlefield, Post};

/// What everyone starts with.
pub const FULL_HEALTH: f32 = 100.0;
/// Bots that share a start stand at least this many body radii apart, where there is room.
const SPAWN_SPACING: f32 = 3.0;
/// So many places round the start are tried for each.
const SPAWN_TRIES: u32 = 4 * Terms::MAX_BOTS;

/// A bot or a player.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Fighter {
    /// The index of its team.
    pub team: usize,
    /// Its character. A player's is set from outside before each tick.
    pub state: State,
    /// It is out of the fight at 0.
    pub health: f32,
    /// The point that it fires at whenever it can. A player's is set from outside.
    pub trigger: Option<Vec3>,
    /// The tick from which its rifle can fire again.
    ready_on: f64,
}

impl Fighter {
    /// Whether it is still in the fight.
    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    /// Whether it has its hands free, and is not hiding.
    pub fn can_fire(&self) -> bool {
        self.is_alive() && rifle::can_fire(&self.state)
    }

    pub(super) fn is_enemy_of(&self, other: &Self) -> bool {
        self.is_alive() && self.team != other.team
    }
}

/// Some fighters on one level.
pub struct Fight {
    /// Everyone who has been in it.
    pub fighters: Vec<Fighter>,
    /// How many ticks have been played. Moving platforms go by it.
    pub tick: u64,
    field: Battlefield,
    /// By fighter. A player has none.
    brains: Vec<Option<Brain>>,
    /// The order in which the bots choose their spots.
    turns: Vec<usize>,
    claims: Claims<usize>,
    random: fastrand::Rng,
}

impl Fight {
    /// A fight with nobody in it yet.
    pub fn new(field: &Battlefield, seed: u64) -> Self {
        Self {
            fighters: Vec::new(),
            tick: 0,
            field: field.clone(),
            brains: Vec::new(),
            turns: Vec::new(),
            claims: Claims::new(field.rules().profile),
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// A round of a skirmish, with each team's bots dealt out over its starts.
    pub fn between_teams(field: &Battlefield, terms: Terms, round: u32) -> Self {
        let mut seeds = fastrand::Rng::with_seed(terms.seed);
        let seed = (0..=round).fold(0, |_, _| seeds.u64(..));
        let mut fight = Self::new(field, seed);
        for (index, team) in field.teams().iter().enumerate() {
            let mut starts = team.starts.clone();
            fight.random.shuffle(&mut starts);
            for start in starts.iter().cycle().take(terms.bots as usize) {
                fight.add_bot(index, start);
            }
        }
        fight
    }

    /// The level that it is on.
    pub fn field(&self) -> &Battlefield {
        &self.field
    }

    /// Adds a bot at a post, or beside it if that is taken.
    pub fn add_bot(&mut self, team: usize, post: &Post) {
        let feet = self.free_place_near(post.feet);
        let index = self.add_player(team, State::new(feet, post.yaw));
        self.brains[index] = Some(Brain::new(&self.field, self.random.fork()));
        let turn = self.random.usize(..=self.turns.len());
        self.turns.insert(turn, index);
    }

    /// Adds a fighter that is moved from outside. Returns its index.
    pub fn add_player(&mut self, team: usize, state: State) -> usize {
        self.fighters.push(Fighter {
            team,
            state,
            health: FULL_HEALTH,
            trigger: None,
            ready_on: 0.0,
        });
        self.brains.push(None);
        self.fighters.len() - 1
    }

    fn free_place_near(&mut self, post: Vec3) -> Vec3 {
        let rules = self.field.rules();
        let network = self.field.tactics().network();
        let post = self.field.footing(post).unwrap_or(post);
        let Some(floor) = network.floor_at(post, rules) else {
            return post;
        };
        let spacing = SPAWN_SPACING * rules.profile.body.radius;
        for attempt in 0..SPAWN_TRIES {
            // Each try is as much farther out as makes room for one more.
            let distance = spacing * (attempt as f32 / 2.0).sqrt();
            let aim = post + facing(360.0 * self.random.f32()) * distance;
            let Some(end) = network.trace(floor, post, aim) else {
                continue;
            };
            let feet = network.floor(end).nearest(aim);
            let mut others = self.fighters.iter();
            if others.all(|other| other.state.position.distance(feet) >= spacing) {
                return feet;
            }
        }
        post
    }

    /// What a fighter thinks, if it is a bot.
    pub fn brain(&self, fighter: usize) -> Option<&Brain> {
        self.brains.get(fighter)?.as_ref()
    }

    /// Where a fighter's shot in a unit direction would end if it had no spread.
    pub fn line_of_fire(&self, fighter: usize, direction: Vec3, rules: Rules) -> Shot {
        rifle::trace(fighter, direction, &self.fighters, rules)
    }

    /// The teams that have anyone left.
    pub fn teams_left(&self) -> Vec<usize> {
        let alive = self.fighters.iter().filter(|it| it.is_alive());
        let mut teams: Vec<usize> = alive.map(|it| it.team).collect();
        teams.sort_unstable();
        teams.dedup();
        teams
    }

    /// Plays one tick, and returns its shots. The world of `rules` may have props that have moved.
    pub fn play_tick(&mut self, rules: Rules) -> Vec<Shot> {
        self.move_bots(rules);
        let shots = self.fire(rules);
        for shot in &shots {
            if let Struck::Fighter(index) = shot.struck {
                let health = &mut self.fighters[index].health;
                *health = (*health - rules.profile.rifle.damage).max(0.0);
            }
        }
        self.tick += 1;
        shots
    }

    fn move_bots(&mut self, rules: Rules) {
        let before = self.fighters.clone();
        let alive = before.iter().filter(|it| it.is_alive());
        let feet: Vec<Vec3> = alive.map(|it| it.state.position).collect();
        for &index in &self.turns {
            let fighter = &mut self.fighters[index];
            let Some(brain) = self.brains[index].as_mut().filter(|_| fighter.is_alive()) else {
                self.claims.release(&index);
                continue;
            };
            fighter.state.tick = self.tick;
            let situation = Situation {
                index,
                tick: self.tick,
                fighters: &before,
                tactics: self.field.tactics(),
                rules,
            };
            brain.think(situation, &mut self.claims);
            let input = brain.input(&fighter.state, rules, &feet);
            let stepper = self.field.stepper();
            let (state, events) = stepper.step(&fighter.state, &input, rules.profile, rules.world);
            fighter.state = state;
            fighter.trigger = brain.trigger(self.tick);
            let has_fallen = rules.world.is_fallen_out(state.position);
            if has_fallen || events.iter().any(Event::is_fatal) {
                fighter.health = 0.0;
            }
        }
    }

    fn fire(&mut self, rules: Rules) -> Vec<Shot> {
        let now = self.tick as f64;
        let reload = f64::from(TICK_RATE as f32 / rules.profile.rifle.rate);
        let mut shots = Vec::new();
        for index in 0..self.fighters.len() {
            let fighter = &mut self.fighters[index];
            if let Some(aim) = fighter.trigger
                && now >= fighter.ready_on
                && fighter.can_fire()
            {
                // The part of a tick that is left over is kept, so that any rate is met.
                let overdue = (now - fighter.ready_on).fract();
                fighter.ready_on = now + reload - overdue;
                shots.push(rifle::fire(
                    index,
                    aim,
                    &self.fighters,
                    rules,
                    &mut self.random,
                ));
            }
        }
        shots
    }
}
