//! The player against the level's threats and the other teams' starts.

use bevy::prelude::*;
use parapet_runtime::level::{Level, Marker, Start};
use parapet_runtime::movement::{Button, Mode, State, TICK_RATE, TICK_SECONDS};
use parapet_runtime::net::Networked;
use parapet_runtime::plugin::{Character, Simulation};
use parapet_runtime::rules::Rules;
use parapet_survey::skirmish::{FULL_HEALTH, Fight, Shot, Struck};
use parapet_survey::tactics::{Battlefield, Post, Team};

use super::Combat;
use super::bout::Bout;
use crate::background::LiveTactics;
use crate::colors::{THREAT_SUIT, team_colors};
use crate::document::Document;
use crate::play::state::Play;
use crate::play::synth::Sound;
use crate::settings::Settings;

/// It fires, unless it throws the hook at something that holds it.
pub(in crate::play) const TRIGGER: Button = Button::Grapple;
/// The player's index among the fighters, and the two sides.
const PLAYER: usize = 0;
const OWN_SIDE: usize = 0;
const OTHER_SIDE: usize = 1;
const MOST_OPPONENTS: usize = 32;
/// The opponents wait for this many ticks, in which the player can get to cover.
const HEAD_START: u64 = 5 * TICK_RATE as u64 / 2;
/// The player heals this share of their health a second, from this many seconds after a hit.
const HEALING: f32 = 0.2;
const HEALING_DELAY: f32 = 2.5;

pub(in crate::play) struct Duel {
    pub bout: Bout,
    /// From how many metres the player was shot in the duel before this.
    pub last_death: Option<f32>,
    /// The number of the play and the count of its respawns. A change in either begins a new duel.
    life: (u64, u32),
    /// The ticks on which the opponents begin, the last of them fell, and the player was last hit.
    begins_on: u64,
    ended_on: Option<u64>,
    hit_on: Option<u64>,
    /// From how many metres the player has been shot.
    shot_from: Option<f32>,
}

/// The threats, and the starts of every team but the one whose start is nearest to where play began.
fn opponents_of(level: &Level, start: Start) -> Vec<(Post, [u8; 3])> {
    let starts = Post::all(level, Marker::Start);
    let own = starts.min_by_key(|post| post.feet.distance(start.position).to_bits());
    let mut opponents = Vec::new();
    let teams = Team::all(level);
    for (team, suit) in teams.iter().zip(team_colors(&teams)) {
        if !team.starts.iter().any(|post| Some(*post) == own) {
            opponents.extend(team.starts.iter().map(|post| (*post, suit)));
        }
    }
    let suit = opponents.first().map_or(THREAT_SUIT, |(_, suit)| *suit);
    opponents.extend(Post::all(level, Marker::Threat).map(|post| (post, suit)));
    opponents.truncate(MOST_OPPONENTS);
    opponents
}

impl Duel {
    fn new(
        field: &Battlefield,
        opponents: &[(Post, [u8; 3])],
        player: State,
        life: (u64, u32),
    ) -> Self {
        let mut fight = Fight::new(field, fastrand::u64(..));
        fight.tick = player.tick;
        fight.add_player(OWN_SIDE, player);
        let mut suits = vec![None];
        for (post, suit) in opponents {
            fight.add_bot(OTHER_SIDE, post);
            suits.push(Some(*suit));
        }
        let mut duel = Self {
            bout: Bout::new(fight, suits),
            last_death: None,
            life,
            begins_on: player.tick + HEAD_START,
            ended_on: None,
            hit_on: None,
            shot_from: None,
        };
        duel.bout.fight.fighters[PLAYER].health = duel.full_health();
        duel
    }

    /// The player is alone, and so has as much as all the opponents together.
    fn full_health(&self) -> f32 {
        FULL_HEALTH * self.opponents() as f32
    }

    pub fn is_waiting(&self) -> bool {
        self.bout.fight.tick < self.begins_on
    }

    /// The player's, from 0 to 1.
    pub fn health(&self) -> f32 {
        self.bout.fight.fighters[PLAYER].health / self.full_health()
    }

    pub fn is_player_firing(&self) -> bool {
        self.bout.fight.fighters[PLAYER].trigger.is_some()
    }

    pub fn opponents(&self) -> usize {
        self.bout.fight.fighters.len() - 1
    }

    pub fn opponents_left(&self) -> usize {
        let fighters = self.bout.fight.fighters.iter();
        fighters
            .filter(|it| it.team == OTHER_SIDE && it.is_alive())
            .count()
    }

    /// The feet of those who see the player.
    pub fn watchers(&self) -> impl Iterator<Item = Vec3> {
        let fight = &self.bout.fight;
        let alive = fight
            .fighters
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_alive());
        alive.filter_map(|(index, fighter)| {
            let sees = fight.brain(index)?.target() == Some(PLAYER);
            sees.then_some(fighter.state.position)
        })
    }

    pub fn seconds_fought(&self) -> f32 {
        let end = self.ended_on.unwrap_or(self.bout.fight.tick);
        end.saturating_sub(self.begins_on) as f32 * TICK_SECONDS
    }

    pub fn seconds_since_hit(&self) -> Option<f32> {
        self.hit_on.map(|tick| self.bout.seconds_since(tick))
    }

    /// Where a shot with no spread would end, if the player can fire.
    pub fn line_of_fire(&self, look: Vec3, rules: Rules) -> Option<Shot> {
        let fight = &self.bout.fight;
        let can_fire = fight.fighters[PLAYER].can_fire();
        can_fire.then(|| fight.line_of_fire(PLAYER, look, rules))
    }

    /// Plays the tick that the player's character has just played.
    fn play_tick(&mut self, character: &Character, rules: Rules) -> Vec<Shot> {
        let state = character.state;
        let is_healing = self.seconds_since_hit().is_none_or(|it| it > HEALING_DELAY);
        let full_health = self.full_health();
        let player = &mut self.bout.fight.fighters[PLAYER];
        player.state = state;
        let pulls = state.is_holding(TRIGGER) && !matches!(state.mode, Mode::Grapple(_));
        player.trigger = pulls.then(|| state.eye(rules.profile) + character.input.look());
        if is_healing && player.is_alive() {
            player.health = (player.health + HEALING * full_health * TICK_SECONDS).min(full_health);
        }
        self.bout.fight.tick = state.tick.saturating_sub(1);
        if self.is_waiting() {
            return Vec::new();
        }
        let shots = self.bout.play_tick(rules);
        let tick = self.bout.fight.tick;
        if let Some(hit) = shots.iter().find(|it| it.struck == Struck::Fighter(PLAYER)) {
            self.hit_on = Some(tick);
            self.shot_from = (self.health() <= 0.0).then(|| hit.from.distance(hit.to));
        }
        if self.opponents_left() == 0 {
            self.ended_on.get_or_insert(tick);
        }
        shots
    }
}

/// Gives each life of a play its own duel, once the tactics are there.
pub(super) fn begin_and_end(
    document: Res<Document>,
    settings: Res<Settings>,
    time: Res<Time<Fixed>>,
    player: Query<(&Character, Has<Networked>)>,
    mut play: ResMut<Play>,
    mut tactics: ResMut<LiveTactics>,
    mut combat: ResMut<Combat>,
) {
    tactics.is_wanted_for_play = false;
    combat.note = None;
    let is_wanted = settings.play.opponents && play.replay.is_none();
    let playing = play.start.zip(play.course()).zip(player.single().ok());
    let Some(((start, course), (character, is_networked))) = playing.filter(|_| is_wanted) else {
        combat.duel = None;
        return;
    };
    let life = (play.number, course.respawns());
    if let Some(duel) = combat.duel.as_mut().filter(|duel| duel.life == life) {
        duel.bout.share = time.overstep_fraction().min(1.0);
        // A run under fire is not comparable with one that isn't.
        play.stopwatch.disqualify();
        return;
    }
    let last = combat.duel.take().filter(|last| last.life.0 == play.number);
    let opponents = opponents_of(document.level(), start);
    if is_networked || opponents.is_empty() {
        // The switch stays on from course to course, so one that has none shouldn't nag a player.
        let is_worth_saying = !play.standalone && character.state.tick < 2 * HEAD_START;
        combat.note = is_worth_saying.then_some(if is_networked {
            "There are no opponents in a networked play."
        } else {
            "There are no opponents: place a threat, or a start of another team."
        });
        return;
    }
    // An edit of the profile during play needs no new bake before the next life.
    let known = last.as_ref().map(|last| last.bout.fight.field());
    let Some(field) = tactics.current(&document).or(known) else {
        tactics.is_wanted_for_play = true;
        combat.note = Some("The opponents are learning the level…");
        return;
    };
    let mut duel = Duel::new(field, &opponents, character.state, life);
    duel.last_death = last.and_then(|last| last.shot_from);
    combat.duel = Some(duel);
}

pub(super) fn play_tick(
    simulation: Res<Simulation>,
    character: Single<&Character>,
    mut play: ResMut<Play>,
    mut combat: ResMut<Combat>,
    mut sounds: MessageWriter<Sound>,
) {
    // After a respawn the duel is over, though the next begins only with the next frame.
    let life = play.course().map(|course| (play.number, course.respawns()));
    let Some(duel) = combat.duel.as_mut().filter(|it| Some(it.life) == life) else {
        return;
    };
    let rules = Rules::new(simulation.world(), &character.profile);
    for shot in duel.play_tick(&character, rules) {
        let is_own = shot.shooter == PLAYER;
        sounds.write(if is_own { Sound::Shot } else { Sound::FarShot });
        if matches!(shot.struck, Struck::Fighter(_)) {
            sounds.write(if is_own { Sound::Hit } else { Sound::Hurt });
        }
    }
    play.respawn |= duel.health() <= 0.0;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opponents_are_the_threats_and_the_starts_of_teams_other_than_the_nearest() {
        let text = "version = 2
            marker = [{ kind = 'start', team = 'blue' }, { kind = 'start', at = [1, 0, 0] },
                { kind = 'start', team = 'blue', at = [2, 0, 0] },
                { kind = 'start', team = 'red', at = [9, 0, 0] }, { kind = 'threat', at = [5, 0, 0] }]";
        let level = Level::from_toml("", text).unwrap();
        let places = |index: usize| {
            let opponents = opponents_of(&level, level.starts().nth(index).unwrap());
            Vec::from_iter(opponents.iter().map(|(post, _)| post.feet.x))
        };
        assert_eq!(places(0), [9.0, 5.0]);
        assert_eq!(places(1), [0.0, 2.0, 9.0, 5.0]);
        assert_eq!(places(3), [0.0, 2.0, 5.0]);
    }
}
