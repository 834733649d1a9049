//! One step in progress: the state being changed, and the geometry around it.

use glam::Vec3;

use super::bounce::Impact;
use super::{Button, Buttons, Event, Events, Input, Mode, Probe, State, wall_run};
use crate::level::{Tag, Tags};
use crate::math::{flat, turn_between, yaw_of};
use crate::profile::Profile;
use crate::rules::Rules;
use crate::world::{Bounds, Capsule, Carrier, Contact, Hit, Nearby, World};

/// Each gathering of triangles takes in this much more than was asked for, in metres, so that one usually serves a tick.
const GATHER_MARGIN: f32 = 0.04;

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
    /// The time since play began, at the end of this tick.
    pub(super) clock: f64,
    pub(super) events: Events,
    pub(super) probes: Option<&'a mut Vec<Probe>>,
    pub(super) impact: Option<Impact>,
    held_before: Buttons,
    /// Near geometry is relative to this, so that it is exact far from the world's origin.
    origin: Vec3,
    gathered: Bounds,
    nearby: Nearby,
}

/// A tick as it was at some point.
pub(super) struct Mark {
    pub state: State,
    events: usize,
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
        self.record(
            from,
            direction * reach,
            hit.map(|hit| (hit.point, hit.normal)),
        );
        hit
    }

    /// Turns the body toward a direction, by the shorter arc and no faster than the profile allows.
    pub fn face(&mut self, direction: Vec3) {
        if flat(direction).length_squared() > 1e-4 {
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

    /// Changes mode. What a mode owes on leaving is paid here, so that it is paid however it ends.
    pub(super) fn switch(&mut self, mode: Mode) {
        let old = std::mem::replace(&mut self.state.mode, mode);
        match old {
            Mode::WallRun(run) => wall_run::remember(self, run),
            Mode::Dash(dash) => dash.finish(self),
            Mode::Cover(_) => self.emit(Event::CoverLeft),
            _ => {}
        }
        if old.name() != mode.name() {
            self.emit(Event::ModeChanged {
                from: old.name(),
                to: mode.name(),
            });
        }
    }

    /// Marks a point that the tick can go back to.
    pub(super) fn mark(&self) -> Mark {
        Mark {
            state: self.state,
            events: self.events.len(),
            impact: self.impact,
        }
    }

    /// Undoes all that has happened since a mark, its events included.
    pub(super) fn back_to(&mut self, mark: &Mark) {
        (self.state, self.impact) = (mark.state, mark.impact);
        self.events.0.truncate(mark.events);
    }

    /// Runs something to see how it turns out, and then undoes it.
    pub(super) fn rehearse<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let outcome = attempt(self);
        self.back_to(&mark);
        outcome
    }

    /// The body where it is now.
    pub(super) fn body(&self) -> Capsule {
        let body = &self.profile.body;
        Capsule {
            feet: self.state.position,
            radius: body.radius,
            height: body.height_when(self.state.crouched),
        }
    }

    /// Gathers at once what the tick will probably need.
    pub(super) fn look_around(&mut self) {
        let travel = self.state.velocity.abs() * self.seconds;
        self.near(self.body().bounds().grown(travel));
    }

    /// The geometry in a region, gathering more if need be. It is relative to `self.origin`.
    fn near(&mut self, region: Bounds) -> &Nearby {
        let region = region.moved(-self.origin);
        if !self.gathered.encloses(region) {
            // A body that goes up or down a little, as at a step, comes back to where it was.
            let both = region.union(self.gathered);
            let growth = both.size() - region.size();
            let is_close = flat(growth).max_element() < self.profile.body.radius
                && growth.y < self.profile.body.height;
            let wanted = if is_close { both } else { region };
            self.gathered = wanted.grown(Vec3::splat(GATHER_MARGIN));
            self.nearby = Nearby::gather(self.world, self.origin, self.gathered, self.clock);
        }
        &self.nearby
    }

    fn in_world(&self, contact: Contact) -> Contact {
        Contact {
            point: contact.point + self.origin,
            ..contact
        }
    }

    /// What is within `margin` of a capsule.
    pub(super) fn contacts(
        &mut self,
        capsule: Capsule,
        margin: f32,
    ) -> smallvec::SmallVec<[Contact; 8]> {
        self.near(capsule.bounds().grown(Vec3::splat(margin)));
        self.nearby
            .contacts(capsule.moved(-self.origin), margin)
            .map(|contact| self.in_world(contact))
            .collect()
    }

    /// What a capsule is deepest in, if anything.
    pub(super) fn overlap(&mut self, capsule: Capsule) -> Option<Contact> {
        self.near(capsule.bounds());
        let deepest = self
            .nearby
            .overlaps(capsule.moved(-self.origin))
            .min_by(|a, b| a.gap.total_cmp(&b.gap));
        deepest.map(|contact| self.in_world(contact))
    }

    /// The share of `motion` that a capsule can make, and what stops it.
    pub(super) fn sweep(&mut self, capsule: Capsule, motion: Vec3) -> Option<(f32, Contact)> {
        self.near(capsule.bounds().union(capsule.moved(motion).bounds()));
        let hit = self
            .nearby
            .sweep(capsule.moved(-self.origin), motion)
            .map(|(share, contact)| (share, self.in_world(contact)));
        self.record(
            capsule.feet + Vec3::Y * capsule.radius,
            motion,
            hit.map(|(_, contact)| (contact.point, contact.normal)),
        );
        hit
    }

    /// A short ray that also meets what moves.
    pub(super) fn feel(&mut self, from: Vec3, path: Vec3) -> Option<Contact> {
        let start = from - self.origin;
        // Gathering all that is around a ray into furniture would cost far more than the ray.
        let hit = if self
            .gathered
            .encloses(Bounds::around([start, start + path]))
        {
            self.nearby.ray(start, path)
        } else {
            Nearby::ray_in(self.world, self.origin, start, path, self.clock)
        };
        let hit = hit.map(|contact| self.in_world(contact));
        self.record(
            from,
            path,
            hit.map(|contact| (contact.point, contact.normal)),
        );
        hit
    }

    /// Reports what touching a surface with these tags brings about.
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

    /// The same, and a push if it is one of the game's bodies.
    pub(super) fn touch(&mut self, contact: &Contact) {
        self.touch_tagged(contact.tags);
        let closing = -self.state.velocity.dot(contact.normal);
        if let Some(Carrier::Prop(body)) = contact
            .carrier
            .filter(|_| closing > 0.0 && !self.profile.body.is_floor(contact.normal.y))
        {
            self.emit(Event::Pushed {
                body,
                point: contact.point,
                velocity: -contact.normal * closing,
            });
        }
    }

    pub(super) fn record(&mut self, from: Vec3, path: Vec3, hit: Option<(Vec3, Vec3)>) {
        if let Some(probes) = &mut self.probes {
            probes.push(Probe {
                from,
                to: from + path,
                hit,
            });
        }
    }
}
