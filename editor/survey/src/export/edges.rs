//! What each end of a cover segment offers. The real character is walked there and asked, so a link is one that it takes.

use glam::{Vec2, Vec3};
use parapet_runtime::math::yaw_of;
use parapet_runtime::movement::{Button, Cover, Input, Mode, Offer, Route, Side, State, step};
use parapet_runtime::rules::CoverSpot;

use crate::lookup::Lookup;
use crate::tints::{MEET, SAME_WAY, Strip, Survey};

/// The character has this many ticks to take cover and reach the edge.
const PATIENCE: u32 = 40;

#[derive(Default)]
pub(super) struct End {
    /// Where the feet are for a look round it, if it is an edge.
    pub peek: Option<Vec3>,
    /// The segment that it meets.
    pub next: Option<usize>,
    pub corner: Option<usize>,
    pub gap: Option<(usize, Option<Offer>)>,
}

pub(super) struct Ends<'a> {
    survey: &'a Survey,
    segments: &'a [(Strip, CoverSpot)],
    lookup: Lookup,
    /// How far from its segment a stance can be, in metres.
    reach: f32,
}

impl<'a> Ends<'a> {
    pub fn new(survey: &'a Survey, segments: &'a [(Strip, CoverSpot)]) -> Self {
        let reach = 2.0 * survey.profile.body.radius + survey.profile.wall.set_back;
        let places = segments.iter().enumerate().flat_map(|(id, (strip, _))| {
            let count = (strip.length() / reach).ceil().max(1.0);
            (0..=count as u32).map(move |index| (id, strip.at(index as f32 / count)[0]))
        });
        Self {
            survey,
            segments,
            lookup: Lookup::new(1.5 * reach, places),
            reach,
        }
    }

    /// The left end and the right end of a segment.
    pub fn of(&self, id: usize) -> [End; 2] {
        let strip = &self.segments[id].0;
        [(0, Side::Left), (1, Side::Right)].map(|(end, side)| {
            let foot = strip.ends[end][0];
            let apart = |other: &usize| self.segments[*other].0.ends[1 - end][0].distance(foot);
            let met = self
                .lookup
                .near(foot)
                .filter(|other| *other != id && apart(other) <= MEET);
            let next = met.min_by(|a, b| apart(a).total_cmp(&apart(b)));
            let goes_on =
                next.is_some_and(|next| self.segments[next].0.out.dot(strip.out) > SAME_WAY);
            let Some((feet, cover)) = (!goes_on).then(|| self.walk_to_edge(strip, side)).flatten()
            else {
                return End {
                    next,
                    ..End::default()
                };
            };
            let reached = |route: Route| Some((self.segment_of(route.goal, id)?, route.offer));
            End {
                peek: Some(feet),
                next: None,
                corner: cover.corner.and_then(reached).map(|(to, _)| to),
                gap: cover.gap.and_then(reached),
            }
        })
    }

    fn walk_to_edge(&self, strip: &Strip, side: Side) -> Option<(Vec3, Cover)> {
        let (profile, end) = (&self.survey.profile, f32::from(side == Side::Right));
        let inset = (profile.body.radius / strip.length()).min(0.5);
        let spot = self.survey.cover_at(strip, end - side.sign() * inset)?;
        let yaw = yaw_of(-strip.out);
        let mut state = State::new(spot.stance, yaw);
        for tick in 0..PATIENCE {
            let input = Input::new(
                Vec2::X * side.sign() * f32::from(tick > 1),
                yaw,
                (tick == 1).then_some(Button::Cover),
            );
            state = step(&state, &input, profile, &self.survey.world).0;
            let from_end =
                (state.position - strip.at(end)[0]).dot(Vec3::Y.cross(strip.out)) * side.sign();
            match state.mode {
                Mode::Cover(cover) if cover.edge == Some(side) => {
                    let is_here = from_end >= -profile.body.radius - MEET
                        && cover.out.dot(strip.out) > SAME_WAY;
                    return is_here.then_some((state.position, cover));
                }
                Mode::Cover(_) if from_end <= MEET => {}
                _ if tick == 0 => {}
                _ => return None,
            }
        }
        None
    }

    /// The segment, other than one, that a body at this place leans on.
    fn segment_of(&self, feet: Vec3, except: usize) -> Option<usize> {
        let offset =
            |id: &usize| feet - self.segments[*id].0.at(self.segments[*id].0.share_of(feet))[0];
        let faced = |id: &usize| {
            *id != except
                && offset(id).length() <= self.reach
                && offset(id).dot(self.segments[*id].0.out) > 0.0
        };
        self.lookup
            .near(feet)
            .filter(faced)
            .min_by(|a, b| offset(a).length().total_cmp(&offset(b).length()))
    }
}
