//! Cover as segments, and what each end of one offers.
//!
//! The real character is walked to each end and asked, so a link is a move that it is offered.

use glam::{Vec2, Vec3};
use parapet_runtime::math::yaw_of;
use parapet_runtime::movement::{Button, Cover, Input, Mode, Offer, Route, Side, State, step};
use parapet_runtime::rules::CoverSpot;
use rayon::prelude::*;

use crate::classes::Class;
use crate::raycast;
use crate::spatial_grid::SpatialGrid;
use crate::tints::{MAX_JOINT_GAP, SAME_FACING, Strip, Survey};

/// A segment is measured at the first of these shares of its length where the rules find its class.
const MEASURED_AT: [f32; 3] = [0.5, 0.3, 0.7];
/// The character lands on tick 0, presses the button on this tick, and shimmies after it.
const PRESS_TICK: u32 = 1;
/// It has this many ticks in all to reach the edge.
const MAX_TICKS: u32 = 40;

/// A strip of cover that hides the body.
pub(crate) struct Segment {
    pub strip: Strip,
    /// What the rules say about its middle.
    pub middle: CoverSpot,
}

/// What one end of a segment offers.
#[derive(Default)]
pub(crate) struct End {
    /// Where the feet are for a look round it, if it is an edge.
    pub peek_stance: Option<Vec3>,
    /// The segment that it meets, if it is not an edge.
    pub next: Option<usize>,
    /// The way round its corner.
    pub corner: Option<Link>,
    /// The way across the gap beyond it.
    pub gap: Option<Link>,
}

/// A move to another segment.
pub(crate) struct Link {
    pub to: usize,
    /// Where the feet are after it.
    pub goal: Vec3,
    pub offer: Option<Offer>,
}

/// The segments of a level. A segment's id is its index.
pub(crate) struct Segments<'a> {
    pub all: Vec<Segment>,
    survey: &'a Survey,
    /// Finds segments by points along their feet.
    lookup: SpatialGrid,
    /// How far from its segment a stance can be, in metres.
    stance_reach: f32,
}

/// A character in cover that has come to an edge.
struct AtEdge {
    feet: Vec3,
    cover: Cover,
}

impl<'a> Segments<'a> {
    pub fn new(survey: &'a Survey, strips: &[Strip]) -> Self {
        let all: Vec<Segment> = strips
            .par_iter()
            .filter_map(|strip| Segment::new(survey, strip))
            .collect();
        let stance_reach = 2.0 * survey.profile.body.radius + survey.profile.wall.set_back;
        let mut points = Vec::new();
        for (id, segment) in all.iter().enumerate() {
            let steps = (segment.strip.length() / stance_reach).ceil().max(1.0);
            for index in 0..=steps as u32 {
                points.push((id, segment.strip.at(index as f32 / steps).bottom));
            }
        }
        // A stance is within its reach of the foot, and that is within half as much of a point.
        let lookup = SpatialGrid::new(1.5 * stance_reach, points);
        Self {
            all,
            survey,
            lookup,
            stance_reach,
        }
    }

    pub fn end(&self, id: usize, side: Side) -> End {
        let strip = &self.all[id].strip;
        let next = self.neighbour(id, side);
        let no_edge = End {
            next,
            ..End::default()
        };
        if next.is_some_and(|next| self.all[next].strip.out.dot(strip.out) > SAME_FACING) {
            return no_edge;
        }
        let Some(edge) = self.walk_to_edge(strip, side) else {
            return no_edge;
        };
        End {
            peek_stance: Some(edge.feet),
            next: None,
            corner: edge.cover.corner.and_then(|route| self.link(id, route)),
            gap: edge.cover.gap.and_then(|route| self.link(id, route)),
        }
    }

    /// Whether a jump from cover at the middle of a segment is a vault.
    pub fn offers_vault(&self, id: usize) -> bool {
        let Segment { strip, middle } = &self.all[id];
        let yaw = yaw_of(-strip.out);
        let mut state = State::new(middle.stance, yaw);
        for tick in 0..MAX_TICKS {
            let button = match state.mode {
                Mode::Cover(cover) if cover.travel.is_none() => Some(Button::Jump),
                Mode::Climb(climb) => return climb.vault,
                _ => (tick == PRESS_TICK).then_some(Button::Cover),
            };
            let input = Input::new(Vec2::ZERO, yaw, button);
            (state, _) = step(&state, &input, &self.survey.profile, &self.survey.world);
        }
        false
    }

    /// The segment whose opposite end meets one end of a segment.
    fn neighbour(&self, id: usize, side: Side) -> Option<usize> {
        let own = &self.all[id].strip;
        let foot = match side {
            Side::Left => own.left.bottom,
            Side::Right => own.right.bottom,
        };
        let gap = |other: usize| self.all[other].foot_facing(side).distance(foot);
        self.lookup
            .near(foot)
            .filter(|other| *other != id && gap(*other) <= MAX_JOINT_GAP)
            .min_by(|a, b| gap(*a).total_cmp(&gap(*b)))
    }

    /// Takes cover a body's radius from one end of a strip, and shimmies to that end. Gives `None`
    /// if the character finds no edge there.
    fn walk_to_edge(&self, strip: &Strip, side: Side) -> Option<AtEdge> {
        let profile = &self.survey.profile;
        let end_share = match side {
            Side::Left => 0.0,
            Side::Right => 1.0,
        };
        let end_foot = strip.at(end_share).bottom;
        let inset = (profile.body.radius / strip.length()).min(0.5);
        let start = cover_at(self.survey, strip, end_share - side.sign() * inset)?;
        let yaw = yaw_of(-strip.out);

        let mut state = State::new(start.stance, yaw);
        for tick in 0..MAX_TICKS {
            let movement = if tick > PRESS_TICK {
                Vec2::X * side.sign()
            } else {
                Vec2::ZERO
            };
            let button = (tick == PRESS_TICK).then_some(Button::Cover);
            let input = Input::new(movement, yaw, button);
            (state, _) = step(&state, &input, profile, &self.survey.world);
            let Mode::Cover(cover) = state.mode else {
                if tick < PRESS_TICK {
                    continue;
                }
                return None;
            };
            let feet = state.position;
            let beyond_end = (feet - end_foot).dot(strip.rightward()) * side.sign();
            if cover.edge == Some(side) {
                let is_this_end = beyond_end >= -profile.body.radius - MAX_JOINT_GAP
                    && cover.out.dot(strip.out) > SAME_FACING;
                return is_this_end.then_some(AtEdge { feet, cover });
            }
            // The wall goes on, as another segment.
            if beyond_end > MAX_JOINT_GAP {
                return None;
            }
        }
        None
    }

    /// The link from a segment to the one that the body leans on at the end of a route.
    fn link(&self, from: usize, route: Route) -> Option<Link> {
        let feet = route.goal;
        let offset = |id: usize| feet - self.all[id].strip.nearest(feet).bottom;
        let is_in_front = |id: usize| offset(id).dot(self.all[id].strip.out) > 0.0;
        let distance = |id: usize| offset(id).length();
        let to = self
            .lookup
            .near(feet)
            .filter(|id| *id != from && distance(*id) <= self.stance_reach && is_in_front(*id))
            .min_by(|a, b| distance(*a).total_cmp(&distance(*b)))?;
        Some(Link {
            to,
            goal: feet,
            offer: route.offer,
        })
    }
}

impl Segment {
    fn new(survey: &Survey, strip: &Strip) -> Option<Self> {
        let middle = MEASURED_AT
            .into_iter()
            .find_map(|share| cover_at(survey, strip, share))?;
        Some(Self {
            strip: *strip,
            middle,
        })
    }

    /// The foot of the end that would meet another segment's end on this side.
    fn foot_facing(&self, side: Side) -> Vec3 {
        match side {
            Side::Left => self.strip.right.bottom,
            Side::Right => self.strip.left.bottom,
        }
    }
}

/// What the rules say at a share of the way along a strip of cover, if they find its class there.
pub(crate) fn cover_at(survey: &Survey, strip: &Strip, share: f32) -> Option<CoverSpot> {
    let rules = survey.rules();
    let column = strip.at(share);
    for height in [
        rules.profile.cover.probe_height,
        rules.profile.body.step_height,
    ] {
        let point = column.at(height / column.height().max(height));
        if let Some(hit) = raycast::wall_at(rules, point, strip.out)
            && let Ok(spot) = rules.cover(&hit)
            && Class::from(spot.class) == strip.class
        {
            return Some(spot);
        }
    }
    None
}
