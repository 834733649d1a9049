//! Baking, the queries of a game's AI, followers, skirmishes and the sight view.

use std::fmt;
use std::hint::black_box;
use std::time::Instant;

use glam::Vec3;
use parapet_runtime::level::{Level, Marker, Object};
use parapet_runtime::movement::{Event, State, TICK_RATE, TICK_SECONDS, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::tactics::{CoverQuery, Follower, PathQuery, Progress};
use parapet_runtime::world::World;
use parapet_survey::skirmish::{Fight, Skirmish, Terms};
use parapet_survey::tactics::{Baker, Battlefield};
use parapet_survey::{ProgressMonitor, Survey};
use rayon::prelude::*;

use crate::{Outcome, Subject, timed};

const QUERIES: usize = 1000;
/// A follower has arrived within this many metres of its goal.
const ARRIVED: f32 = 0.6;
/// It may take this many seconds, and one more for each metre.
const FOLLOWER_SECONDS: f32 = 20.0;
/// The threats of a cover query are these many metres from it.
const THREAT_DISTANCE: std::ops::Range<f32> = 10.0..40.0;
/// Teams are put at most this many metres apart, by foot.
const LONGEST_WALK: f32 = 150.0;
/// The crowd is timed for this many ticks, in which nobody dies.
const CROWD_TICKS: u32 = 20 * TICK_RATE;

/// How long each of many calls took, in microseconds, the shortest first.
pub struct Times(Vec<f64>);

impl Times {
    pub fn of<Item, Answer>(items: &[Item], mut work: impl FnMut(&Item) -> Answer) -> Self {
        let mut times = Vec::new();
        for item in items {
            let started = Instant::now();
            black_box(work(item));
            times.push(started.elapsed().as_secs_f64() * 1e6);
        }
        times.sort_by(f64::total_cmp);
        Self(times)
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }
}

impl fmt::Display for Times {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let percentile = |share: usize| self.0.get(self.0.len() * share / 100).unwrap_or(&f64::NAN);
        let [median, high] = [50, 95].map(percentile);
        let mean = self.mean();
        write!(
            out,
            "median {median:.0} µs, mean {mean:.0}, 95th percentile {high:.0}"
        )
    }
}

/// Draws places on the baked floors, each square metre as likely as any other.
struct Places {
    cells: Vec<Vec3>,
    random: fastrand::Rng,
}

impl Places {
    fn new(field: &Battlefield) -> Self {
        let floors = field.tactics().network().baked.floors.iter();
        Self {
            cells: floors.flat_map(|floor| floor.cell_middles()).collect(),
            random: fastrand::Rng::with_seed(1),
        }
    }

    fn any(&mut self) -> Vec3 {
        self.random.choice(&self.cells).copied().unwrap_or_default()
    }

    fn threat_of(&mut self, near: Vec3) -> Vec3 {
        let mut draws = (0..QUERIES).map(|_| self.any());
        let found = draws.find(|place| THREAT_DISTANCE.contains(&place.distance(near)));
        found.unwrap_or_else(|| self.any())
    }
}

pub fn measure(subject: &Subject) -> Outcome {
    let profile = Profile::default();
    let monitor = ProgressMonitor::default();
    let survey = Survey::new(&World::new(&subject.level, &profile), &profile);
    let mut baker = Baker::default();
    let baked = timed(1, || baker.bake(&subject.level, &survey, &[], &monitor));
    let field = baked.result.ok_or("nothing was baked")?;
    println!(
        "{}: {:?}, {} kB, baked in {:.1} s",
        subject.name,
        field.tactics(),
        field.tactics().to_bytes().len() / 1000,
        baked.milliseconds / 1e3
    );

    let mut places = Places::new(&field);
    cover_queries(&field, &mut places);
    let queries = path_queries(&field, &mut places);
    #[cfg(feature = "landmass")]
    crate::peer_paths::compare(&field, &queries)?;
    followers(&field, &queries);

    field.prepare_views();
    let viewers = Vec::from_iter((0..QUERIES / 10).map(|_| places.any()));
    let times = Times::of(&viewers, |feet| field.sight_from(*feet, false));
    println!("  the sight view: {times}");

    let level = with_teams(&subject.level, &field, &queries);
    let rebaked = timed(1, || baker.bake(&level, &survey, &[], &monitor));
    println!(
        "  baked again with two teams in {:.1} s",
        rebaked.milliseconds / 1e3
    );
    fights(&rebaked.result.ok_or("nothing was baked")?)
}

fn cover_queries(field: &Battlefield, places: &mut Places) {
    let queries = Vec::from_iter((0..QUERIES).map(|_| {
        let near = places.any();
        CoverQuery::new(near, [0; 4].map(|_| places.threat_of(near)))
    }));
    let spots = |query: &CoverQuery| field.tactics().cover(query, field.rules());
    let answered = queries.iter().filter(|it| spots(it).next().is_some());
    println!(
        "  cover from four threats, which {} of {QUERIES} places have: the best spot {}; all {}",
        answered.count(),
        Times::of(&queries, |query| spots(query).next()),
        Times::of(&queries, |query| spots(query).count())
    );
}

/// Times paths between random places, and returns the queries that have one.
fn path_queries(field: &Battlefield, places: &mut Places) -> Vec<PathQuery> {
    let find = |query: &PathQuery| field.tactics().path(query, field.rules());
    let mut queries =
        Vec::from_iter((0..QUERIES).map(|_| PathQuery::new(places.any(), places.any())));
    let times = Times::of(&queries, find);
    queries.retain(|query| find(query).is_some());
    let wary = queries.iter().take(QUERIES / 10);
    let wary = Vec::from_iter(wary.map(|it| it.clone().avoiding([places.any()])));
    println!(
        "  a path, which {} of {QUERIES} pairs have: {times}; avoiding a threat {}",
        queries.len(),
        Times::of(&wary, find)
    );
    queries
}

fn followers(field: &Battlefield, queries: &[PathQuery]) {
    let runs: Vec<Result<f32, Vec3>> = queries.par_iter().map(|it| follow(field, it)).collect();
    let speeds = Vec::from_iter(runs.iter().flatten());
    println!(
        "  followers arrived on {} of {} paths, at {:.1} m/s",
        speeds.len(),
        runs.len(),
        speeds.iter().copied().sum::<f32>() / speeds.len() as f32
    );
    let failures = queries
        .iter()
        .zip(&runs)
        .filter_map(|(it, run)| Some((it, run.err()?)));
    for (query, feet) in failures.take(3) {
        println!(
            "    from {:.2} to {:.2}, one ended at {feet:.2}",
            query.from, query.to
        );
    }
}

/// The metres a second at which a follower arrives, or else where it ends.
fn follow(field: &Battlefield, query: &PathQuery) -> Result<f32, Vec3> {
    let rules = field.rules();
    let path = field.tactics().path(query, rules).ok_or(query.from)?;
    let length = path.length();
    let mut follower = Follower::new(field.tactics());
    follower.follow(path);
    let mut state = State::new(query.from, 0.0);
    let seconds = |state: &State| state.tick as f32 * TICK_SECONDS;
    while follower.progress() == Progress::Moving && seconds(&state) < FOLLOWER_SECONDS + length {
        let input = follower.input(&state, rules, &[]);
        let events;
        (state, events) = step(&state, &input, rules.profile, rules.world);
        if events.iter().any(Event::is_fatal) {
            break;
        }
    }
    if follower.progress() == Progress::Arrived && state.position.distance(query.to) <= ARRIVED {
        Ok(length / seconds(&state))
    } else {
        Err(state.position)
    }
}

/// A level that has no teams gets two, at the ends of a long walk that can be made both ways.
fn with_teams(level: &Level, field: &Battlefield, queries: &[PathQuery]) -> Level {
    let mut level = level.clone();
    let walk = |from: Vec3, to: Vec3| {
        let path = field
            .tactics()
            .path(&PathQuery::new(from, to), field.rules());
        path.filter(|path| path.leaps() == 0 && path.length() <= LONGEST_WALK)
    };
    let walks = queries
        .iter()
        .filter(|it| walk(it.from, it.to).and(walk(it.to, it.from)).is_some());
    let longest = walks.max_by_key(|it| it.from.distance(it.to).to_bits());
    if let Some(ends) = longest.filter(|_| field.teams().len() < 2) {
        for (team, feet) in [("red", ends.from), ("blue", ends.to)] {
            let mut start = Object::marker(team, Marker::Start);
            start.placement.at = feet;
            start.team = Some(team.into());
            level.add(start);
        }
    }
    level
}

fn fights(field: &Battlefield) -> Outcome {
    let terms = Terms::default();
    let fought = timed(1, || {
        Skirmish::fight(field, terms, &ProgressMonitor::default())
    });
    let skirmish = fought.result?;
    let seconds: f32 = skirmish.rounds.iter().map(|round| round.seconds).sum();
    let stuck = Vec::from_iter(skirmish.rounds.iter().flat_map(|round| &round.stuck));
    println!(
        "  {} rounds of {} a side in {:.2} s, {:.0} times as quick as watching them: \
         {} to {}, {} draws, {} stuck {:.2?}",
        terms.rounds,
        terms.bots,
        fought.milliseconds / 1e3,
        f64::from(seconds) * 1e3 / fought.milliseconds,
        skirmish.wins(Some(0)),
        skirmish.wins(Some(1)),
        skirmish.wins(None),
        stuck.len(),
        &stuck[..stuck.len().min(3)]
    );

    let mut crowd = Fight::between_teams(field, Terms { bots: 50, ..terms }, 0);
    let times = Times::of(&Vec::from_iter(0..CROWD_TICKS), |_| {
        for fighter in &mut crowd.fighters {
            fighter.health = f32::MAX;
        }
        crowd.play_tick(field.rules())
    });
    let frame = f64::from(TICK_SECONDS) * 1e6;
    println!(
        "  a tick of 100 bots on one thread: {times}; the mean is {:.2} of a frame",
        times.mean() / frame
    );
    Ok(())
}
