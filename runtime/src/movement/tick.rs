//! One step in progress: the state being changed, and the geometry around it.

use glam::Vec3;
use smallvec::SmallVec;

use super::{Button, Buttons, Event, Events, Input, Probe, State, TICK_RATE};
use crate::level::{Tag, Tags};
use crate::math::{flat, turn_between, yaw_of};
use crate::profile::Profile;
use crate::rules::Rules;
use crate::world::{Bounds, Capsule, Carrier, Contact, Hit, Nearby, World};

/// Triangles are gathered from this many metres beyond what was asked for, so that one gathering
/// usually serves a whole tick.
const GATHER_MARGIN: f32 = 0.04;
/// A direction whose level part has a squared length below this is too short to turn toward.
const SHORTEST_FACING_SQUARED: f32 = 1e-4;

/// One step in progress. A [`CustomMode`](super::CustomMode) moves the character through it.
pub struct Tick<'a> {
    /// The character, which becomes the step's result.
    pub state: State,
    /// This tick's input.
    pub input: Input,
    /// The character's numbers.
    pub profile: &'a Profile,
    /// The level.
    pub world: &'a World,
    /// The tick's length, in seconds.
    pub seconds: f32,
    /// The seconds since play began, at the end of this tick.
    pub(super) clock: f64,
    pub(super) events: Events,
    pub(super) probes: Option<&'a mut Vec<Probe>>,
    /// The first thing that the capsule has run into in this tick.
    pub(super) impact: Option<Impact>,
    held_before: Buttons,
    /// `gathered` and `nearby` are relative to this, so they are exact far from the world's origin.
    origin: Vec3,
    /// The region that `nearby` holds the triangles of.
    gathered: Bounds,
    nearby: Nearby,
}

/// A collision, as bouncing needs it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Impact {
    pub normal: Vec3,
    /// From before the collision.
    pub velocity: Vec3,
}

/// Where a swept capsule is stopped.
#[derive(Clone, Copy)]
pub(super) struct SweepHit {
    /// How much of the motion it makes first, from 0 to 1.
    pub fraction: f32,
    pub contact: Contact,
}

/// A tick as it was at some point, to go back to.
pub(super) struct Savepoint {
    pub state: State,
    event_count: usize,
    impact: Option<Impact>,
}

impl<'a> Tick<'a> {
    pub(super) fn new(state: State, input: Input, rules: Rules<'a>, rate: u32) -> Self {
        Self {
            state: State {
                tick: state.tick + 1,
                held: input.held,
                ..state
            },
            input,
            profile: rules.profile,
            world: rules.world,
            seconds: (rate as f32).recip(),
            clock: (state.tick + 1) as f64 / f64::from(rate),
            events: Events::default(),
            probes: None,
            impact: None,
            held_before: state.held,
            origin: state.position,
            gathered: Bounds::EMPTY,
            nearby: Nearby::default(),
        }
    }

    /// A tick of no input, only to ask what a character could do where it is.
    pub(super) fn asking(state: State, rules: Rules<'a>) -> Self {
        Self::new(state, Input::default(), rules, TICK_RATE)
    }

    /// Whether a button is down.
    pub fn held(&self, button: Button) -> bool {
        self.input.held.has(button)
    }

    /// Whether a button went down on this tick.
    pub fn pressed(&self, button: Button) -> bool {
        self.held(button) && !self.held_before.has(button)
    }

    /// The first fixed surface within `reach` metres along a unit `direction`.
    pub fn ray(&mut self, from: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        let hit = self.world.ray(from, direction, reach);
        let point_and_normal = hit.map(|hit| (hit.point, hit.normal));
        self.record_probe(from, direction * reach, point_and_normal);
        hit
    }

    /// Turns the body toward a direction, by the shorter arc and no faster than the profile allows.
    pub fn face(&mut self, direction: Vec3) {
        if flat(direction).length_squared() > SHORTEST_FACING_SQUARED {
            let most = self.profile.walk.turn_rate * self.seconds;
            let turn = turn_between(self.state.facing, yaw_of(direction)).clamp(-most, most);
            self.state.facing = turn_between(0.0, self.state.facing + turn);
        }
    }

    pub(super) fn rules(&self) -> Rules<'a> {
        Rules::new(self.world, self.profile)
    }

    pub(super) fn emit(&mut self, event: Event) {
        self.events.0.push(event);
    }

    pub(super) fn savepoint(&self) -> Savepoint {
        Savepoint {
            state: self.state,
            event_count: self.events.len(),
            impact: self.impact,
        }
    }

    /// Undoes all that has happened since a savepoint, its events included.
    pub(super) fn restore(&mut self, savepoint: &Savepoint) {
        self.state = savepoint.state;
        self.impact = savepoint.impact;
        self.events.0.truncate(savepoint.event_count);
    }

    /// Runs something to see how it turns out, and then undoes it.
    pub(super) fn dry_run<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let savepoint = self.savepoint();
        let outcome = attempt(self);
        self.restore(&savepoint);
        outcome
    }

    /// The character's capsule, where it is now.
    pub(super) fn capsule(&self) -> Capsule {
        let body = &self.profile.body;
        Capsule {
            feet: self.state.position,
            radius: body.radius,
            height: body.height_when(self.state.crouched),
        }
    }

    /// The middle of the capsule.
    pub(super) fn center(&self) -> Vec3 {
        self.state.center(self.profile)
    }

    /// Whether a surface with this normal is gentle enough to stand on.
    pub(super) fn is_floor(&self, normal: Vec3) -> bool {
        self.profile.body.is_floor(normal.y)
    }

    /// Gathers at once the triangles that the tick will probably need.
    pub(super) fn prefetch_geometry(&mut self) {
        let travel = self.state.velocity.abs() * self.seconds;
        self.gather(self.capsule().bounds().grown(travel));
    }

    /// Makes sure that `self.nearby` holds the triangles in a region of the world.
    fn gather(&mut self, region: Bounds) {
        let region = region.moved(-self.origin);
        if self.gathered.encloses(region) {
            return;
        }
        // A capsule that goes up or down a little, as at a step, comes back to where it was. So
        // the old region is kept too, if that adds little.
        let both = region.union(self.gathered);
        let growth = both.size() - region.size();
        let body = &self.profile.body;
        let adds_little = flat(growth).max_element() < body.radius && growth.y < body.height;
        let wanted = if adds_little { both } else { region };
        self.gathered = wanted.grown(Vec3::splat(GATHER_MARGIN));
        self.nearby = Nearby::gather(self.world, self.origin, self.gathered, self.clock);
    }

    fn in_world(&self, contact: Contact) -> Contact {
        Contact {
            point: contact.point + self.origin,
            ..contact
        }
    }

    /// What is within `margin` metres of a capsule.
    pub(super) fn contacts(&mut self, capsule: Capsule, margin: f32) -> SmallVec<[Contact; 8]> {
        self.gather(capsule.bounds().grown(Vec3::splat(margin)));
        self.nearby
            .contacts(capsule.moved(-self.origin), margin)
            .map(|contact| self.in_world(contact))
            .collect()
    }

    /// What a capsule is deepest in, if anything.
    pub(super) fn overlap(&mut self, capsule: Capsule) -> Option<Contact> {
        self.gather(capsule.bounds());
        let overlaps = self.nearby.overlaps(capsule.moved(-self.origin));
        let deepest = overlaps.min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        Some(self.in_world(deepest))
    }

    /// What stops a capsule that is swept by `motion`, if anything.
    pub(super) fn sweep(&mut self, capsule: Capsule, motion: Vec3) -> Option<SweepHit> {
        self.gather(capsule.bounds().union(capsule.moved(motion).bounds()));
        let local_hit = self.nearby.sweep(capsule.moved(-self.origin), motion);
        let hit = local_hit.map(|(fraction, contact)| SweepHit {
            fraction,
            contact: self.in_world(contact),
        });
        let from = capsule.feet + Vec3::Y * capsule.radius;
        let point_and_normal = hit.map(|hit| (hit.contact.point, hit.contact.normal));
        self.record_probe(from, motion, point_and_normal);
        hit
    }

    /// A short raycast along `path`. Unlike [`Tick::ray`], it also hits platforms and props.
    pub(super) fn short_ray(&mut self, from: Vec3, path: Vec3) -> Option<Contact> {
        let start = from - self.origin;
        let is_gathered = self
            .gathered
            .encloses(Bounds::around([start, start + path]));
        // Gathering all that is around a ray into furniture would cost far more than the ray.
        let local_hit = if is_gathered {
            self.nearby.ray(start, path)
        } else {
            Nearby::raycast_world(self.world, self.origin, start, path, self.clock)
        };
        let hit = local_hit.map(|contact| self.in_world(contact));
        self.record_probe(from, path, hit.map(|hit| (hit.point, hit.normal)));
        hit
    }

    /// Emits the events of touching a surface with these tags.
    pub(super) fn touch_tagged(&mut self, tags: Tags) {
        if tags.has(Tag::Hazard) {
            self.touch_hazard();
        }
    }

    pub(super) fn touch_hazard(&mut self) {
        if !self.events.contains(&Event::TouchedHazard) {
            self.emit(Event::TouchedHazard);
        }
    }

    /// Emits the events of a contact: those of its tags, and a push if it is with a game's body.
    pub(super) fn touch(&mut self, contact: &Contact) {
        self.touch_tagged(contact.tags);
        let closing_speed = -self.state.velocity.dot(contact.normal);
        if let Some(Carrier::Prop(body)) = contact.carrier
            && closing_speed > 0.0
            && !self.is_floor(contact.normal)
        {
            self.emit(Event::Pushed {
                body,
                point: contact.point,
                velocity: -contact.normal * closing_speed,
            });
        }
    }

    /// Notes a ray or a sweep for drawing, if the step is traced. `hit` is a point and its normal.
    pub(super) fn record_probe(&mut self, from: Vec3, path: Vec3, hit: Option<(Vec3, Vec3)>) {
        if let Some(probes) = &mut self.probes {
            probes.push(Probe {
                from,
                to: from + path,
                hit,
            });
        }
    }
}
