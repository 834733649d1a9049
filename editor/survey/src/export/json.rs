//! The JSON for a game's AI. Each struct here is one object of the file, with its keys in order.

use parapet_runtime::level::Level;
use parapet_runtime::movement::{Offer, Side, TICK_SECONDS};
use parapet_runtime::rules::CoverClass;
use parapet_runtime::tactics::Tactics;
use parapet_runtime::tactics::baked::{Baked, BakedLeap};
use rayon::prelude::*;
use serde::Serialize;

use crate::classes::{ExportShape, Overlay};
use crate::cover_segments::{End, Segments};
use crate::moves::{self, Site};
use crate::rounded::{Rounded, Vector};
use crate::tints::{Strip, Survey};

/// Goes up only if a key changes its meaning or goes away.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Body {
    radius: Rounded,
    height: Rounded,
    crouch_height: Rounded,
}

#[derive(Serialize)]
struct CoverSegment {
    id: usize,
    class: &'static str,
    from: Vector,
    to: Vector,
    normal: Vector,
    height: Rounded,
    stance: Vector,
    crouched: bool,
    left: CoverEnd,
    right: CoverEnd,
}

#[derive(Serialize)]
struct CoverEnd {
    peek: bool,
    stance: Option<Vector>,
    next: Option<usize>,
    corner: Option<usize>,
    gap: Option<Gap>,
}

#[derive(Serialize)]
struct Gap {
    to: usize,
    #[serde(rename = "move")]
    crossing: Crossing,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Crossing {
    Spin,
    Sprint,
}

/// Each pair is the left end and the right end.
#[derive(Serialize)]
struct Quad {
    bottom: [Vector; 2],
    top: [Vector; 2],
    normal: Vector,
}

#[derive(Serialize)]
struct TopEdge {
    from: Vector,
    to: Vector,
    normal: Vector,
}

/// A place for one of the moves that have no class of wall.
#[derive(Serialize)]
struct MoveSite {
    from: Vector,
    to: Vector,
    normal: Vector,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<Rounded>,
}

#[derive(Serialize)]
struct Floor<'a> {
    id: usize,
    corners: [Vector; 4],
    at: Vector,
    crouched: bool,
    walks: &'a [u32],
}

#[derive(Serialize)]
struct Leap<'a> {
    from: Vector,
    to: Vector,
    from_floor: u32,
    to_floor: u32,
    moves: &'a [String],
    seconds: Rounded,
}

impl Survey {
    /// The strips of each exported overlay, the sites of the other moves, the level's entities, and
    /// the floors and leaps of its tactics, as versioned JSON.
    ///
    /// Each strip has a line of its own, so that a change to the level makes a small diff.
    pub fn to_json(&self, level: &Level, tactics: &Tactics) -> String {
        let body = Body {
            radius: Rounded(self.profile.body.radius),
            height: Rounded(self.profile.body.height),
            crouch_height: Rounded(self.profile.body.crouch_height),
        };
        let mut entries = vec![
            format!("\"version\": {VERSION}"),
            format!("\"body\": {}", line(&body)),
        ];
        let all_strips = self.strips();
        for overlay in Overlay::ALL {
            let Some(export) = &overlay.spec().export else {
                continue;
            };
            let own = all_strips.iter().filter(|it| it.class.offers(overlay));
            let lines = self.lines(export.shape, own.copied().collect());
            entries.push(list(export.key, &lines));
        }
        for spec in moves::ALL {
            let promised = self.sites_of(spec).into_iter().filter(|it| it.is_promised);
            let lines: Vec<String> = promised.map(|it| line(&MoveSite::from(it))).collect();
            entries.push(list(spec.export_key, &lines));
        }
        let entities: Vec<String> = level.entities_as_json().iter().map(line).collect();
        entries.push(list("entities", &entities));
        let baked = &tactics.network().baked;
        entries.push(list("floors", &floor_lines(baked)));
        let leaps: Vec<String> = baked.leaps.iter().map(leap_line).collect();
        entries.push(list("leaps", &leaps));
        format!("{{{}}}\n", entries.join(",\n"))
    }

    fn lines(&self, shape: ExportShape, strips: Vec<Strip>) -> Vec<String> {
        match shape {
            ExportShape::CoverSegment => {
                let segments = Segments::new(self, &strips);
                let ids = (0..segments.all.len()).into_par_iter();
                ids.map(|id| line(&CoverSegment::new(self, &segments, id)))
                    .collect()
            }
            ExportShape::Quad => strips.iter().map(|it| line(&Quad::new(it))).collect(),
            ExportShape::TopEdge => strips.iter().map(|it| line(&TopEdge::new(it))).collect(),
        }
    }
}

fn line(item: &impl Serialize) -> String {
    serde_json::to_string(item).expect("structs of numbers and names always serialise")
}

impl CoverSegment {
    fn new(survey: &Survey, segments: &Segments, id: usize) -> Self {
        let strip = &segments.all[id].strip;
        let middle = &segments.all[id].middle;
        // The rules measure no higher than they can see.
        let height = middle.height.unwrap_or(survey.rules().vertical_reach());
        Self {
            id,
            class: middle.class.name(),
            from: strip.left.bottom.into(),
            to: strip.right.bottom.into(),
            normal: strip.out.into(),
            height: Rounded(height),
            stance: middle.stance.into(),
            crouched: middle.class == CoverClass::Half,
            left: segments.end(id, Side::Left).into(),
            right: segments.end(id, Side::Right).into(),
        }
    }
}

impl From<End> for CoverEnd {
    fn from(end: End) -> Self {
        let gap = end.gap.map(|link| Gap {
            to: link.to,
            crossing: match link.offer {
                Some(Offer::Spin) => Crossing::Spin,
                _ => Crossing::Sprint,
            },
        });
        Self {
            peek: end.peek_stance.is_some(),
            stance: end.peek_stance.map(Vector::from),
            next: end.next,
            corner: end.corner.map(|link| link.to),
            gap,
        }
    }
}

impl Quad {
    fn new(strip: &Strip) -> Self {
        Self {
            bottom: [strip.left.bottom.into(), strip.right.bottom.into()],
            top: [strip.left.top.into(), strip.right.top.into()],
            normal: strip.out.into(),
        }
    }
}

impl TopEdge {
    fn new(strip: &Strip) -> Self {
        Self {
            from: strip.left.top.into(),
            to: strip.right.top.into(),
            normal: strip.out.into(),
        }
    }
}

impl From<Site> for MoveSite {
    fn from(site: Site) -> Self {
        let [from, to] = site.ends.map(Vector::from);
        Self {
            from,
            to,
            normal: site.out.into(),
            seconds: site.seconds.map(Rounded),
        }
    }
}

fn floor_lines(baked: &Baked) -> Vec<String> {
    let floors = baked.floors.iter().zip(&baked.walks).enumerate();
    let lines = floors.map(|(id, (floor, walks))| {
        line(&Floor {
            id,
            corners: floor.corners().map(Vector::from),
            at: floor.at.into(),
            crouched: !floor.can_stand,
            walks,
        })
    });
    lines.collect()
}

fn leap_line(leap: &BakedLeap) -> String {
    line(&Leap {
        from: leap.start.into(),
        to: leap.end.into(),
        from_floor: leap.from,
        to_floor: leap.to,
        moves: &leap.moves,
        seconds: Rounded(leap.ticks() as f32 * TICK_SECONDS),
    })
}

/// A key of the file, whose list has one item on each line.
fn list(key: &str, lines: &[String]) -> String {
    let items: Vec<String> = lines.iter().map(|line| format!("\n{line}")).collect();
    format!("\"{key}\": [{}\n]", items.join(","))
}
