//! What is wrong with a level, or may be. Each check is one file.

mod gap;
mod heights;
mod misplaced;
mod missing;
pub mod scale;
mod short_wall;
mod shortcut;
mod tags;
mod trap;
mod unreached;

use glam::Vec3;
use parapet_runtime::level::{Kind, Level, Marker, NodeId, Object, ObjectId};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Hit;

use crate::routes::Reach;
use crate::tints::{Strip, Survey};
use crate::watch::Watch;

/// How much a problem matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The level can't be played as it is meant to be.
    Error,
    /// It probably doesn't do what its designer thinks.
    Warning,
    /// It may be worth a look.
    Hint,
}

/// One kind of problem.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Check {
    /// Its name in output and in level files.
    pub name: &'static str,
    /// What it finds, as a heading.
    pub title: &'static str,
}

/// One thing that is wrong.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// What found it.
    pub check: Check,
    /// How much it matters.
    pub severity: Severity,
    /// Where to look.
    pub at: Vec3,
    /// The object that it is about.
    pub object: ObjectId,
    /// The index of the node in that, if it is about one node of an import.
    pub node: Option<usize>,
    /// What is wrong, in a sentence.
    pub reason: String,
    /// A remedy, if one is obvious.
    pub fix: Option<Fix>,
    /// What dismisses it, in the object's `dismissed`.
    pub key: String,
    /// Whether the designer has done so.
    pub dismissed: bool,
}

/// A remedy for a [`Problem`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Fix {
    /// What it does, for a button.
    pub name: String,
    /// The problem's object as it would be.
    pub object: Object,
}

/// All that the checks look at.
struct Scene<'a> {
    level: &'a Level,
    survey: &'a Survey,
    rules: Rules<'a>,
    strips: Vec<Strip>,
    reach: Option<&'a Reach>,
    watch: &'a Watch,
}

impl Severity {
    /// Its name in output.
    pub fn name(self) -> &'static str {
        ["error", "warning", "hint"][self as usize]
    }
}

type Finder = fn(&Scene) -> Vec<Problem>;

const LOCAL: [Finder; 6] = [
    missing::find,
    scale::find,
    misplaced::find,
    tags::find,
    heights::find,
    short_wall::find,
];
const BY_ROUTES: [Finder; 4] = [unreached::find, trap::find, gap::find, shortcut::find];

/// The problems of a level, the worst first. `reach` is from its start, and is `None` if that has no floor.
pub fn find(level: &Level, survey: &Survey, reach: Option<&Reach>, watch: &Watch) -> Vec<Problem> {
    run(
        &[&LOCAL[..], &BY_ROUTES].concat(),
        level,
        survey,
        reach,
        watch,
    )
}

/// Only those that need no routes, which is quick.
pub fn find_without_routes(level: &Level, survey: &Survey) -> Vec<Problem> {
    run(&LOCAL, level, survey, None, &Watch::default())
}

fn run(
    checks: &[Finder],
    level: &Level,
    survey: &Survey,
    reach: Option<&Reach>,
    watch: &Watch,
) -> Vec<Problem> {
    let _span = tracing::info_span!("problems").entered();
    let scene = Scene {
        level,
        survey,
        rules: survey.rules(),
        strips: survey.strips(),
        reach,
        watch,
    };
    let mut problems: Vec<Problem> = checks
        .iter()
        .take_while(|_| !watch.is_stopped())
        .flat_map(|check| check(&scene))
        .collect();
    problems.sort_by(|a, b| {
        (a.severity, a.check, a.object, &a.key).cmp(&(b.severity, b.check, b.object, &b.key))
    });
    // The four sides of one crate are one problem.
    problems.dedup_by(|a, b| (a.object, &a.key) == (b.object, &b.key));
    problems
}

impl Problem {
    /// Whether the reach shows what is wrong.
    pub fn is_of_reach(&self) -> bool {
        [trap::CHECK, gap::CHECK, unreached::CHECK].contains(&self.check)
    }

    fn fixed_by(self, fix: Option<(String, Object)>) -> Self {
        Self {
            fix: fix.map(|(name, object)| Fix { name, object }),
            ..self
        }
    }
}

impl Scene<'_> {
    /// A problem with a whole object. `reason` follows its name.
    fn about(
        &self,
        object: ObjectId,
        check: Check,
        severity: Severity,
        at: Vec3,
        reason: &str,
    ) -> Problem {
        self.about_part(object, None, check, severity, at, reason)
    }

    /// The same for a node, which has a name of its own in an import.
    fn about_node(
        &self,
        node: NodeId,
        check: Check,
        severity: Severity,
        at: Vec3,
        reason: &str,
    ) -> Problem {
        let part = self.level.objects[&node.object]
            .model()
            .nodes
            .get(node.node)
            .map(|node| node.name.as_str());
        let part = part.filter(|name| !name.is_empty());
        Problem {
            node: part.map(|_| node.node),
            ..self.about_part(node.object, part, check, severity, at, reason)
        }
    }

    fn about_part(
        &self,
        object: ObjectId,
        part: Option<&str>,
        check: Check,
        severity: Severity,
        at: Vec3,
        reason: &str,
    ) -> Problem {
        let (own, key) = (
            &self.level.objects[&object],
            part.map_or(check.name.into(), |part| format!("{}: {part}", check.name)),
        );
        let number = if let Kind::Marker(Marker::Checkpoint { order, .. }) = own.kind() {
            format!(" (number {order})")
        } else {
            String::new()
        };
        let (reason, dismissed) = (
            format!("{:?}{number} {reason}", part.unwrap_or(&own.name)),
            own.dismissed.contains(&key),
        );
        Problem {
            check,
            severity,
            at,
            object,
            node: None,
            reason,
            fix: None,
            key,
            dismissed,
        }
    }

    fn platforms(&self) -> impl Iterator<Item = &Object> {
        self.level
            .objects
            .values()
            .filter(|object| object.motion.shuttle().is_some() && !object.hidden)
    }

    fn is_block(&self, node: NodeId) -> bool {
        matches!(self.level.objects[&node.object].kind(), Kind::Block(_))
    }

    /// The wall at the middle of a strip, at a share of its height.
    fn wall_of(&self, strip: &Strip, share: f32) -> Option<Hit> {
        let ([bottom, top], set_back) = (strip.at(0.5), self.rules.profile.wall.set_back);
        self.rules.world.ray(
            bottom.lerp(top, share) + strip.out * set_back,
            -strip.out,
            2.0 * set_back,
        )
    }

    /// The floor that a body with its feet at a point stands on.
    fn floor_under(&self, feet: Vec3) -> Option<Hit> {
        let body = &self.rules.profile.body;
        let aside = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|way| way * body.radius / 2.0);
        aside.into_iter().find_map(|aside| {
            self.rules.world.ray(
                feet + aside + Vec3::Y * body.radius,
                Vec3::NEG_Y,
                body.height,
            )
        })
    }

    /// A block that stands upright, with another size in the world along the one of its axes that is nearest to `axis`.
    fn resized(&self, id: ObjectId, axis: Vec3, by: f32) -> Option<Object> {
        let mut object = self.level.objects[&id].clone();
        let (&Kind::Block(mut block), place) = (object.kind(), object.placement) else {
            return None;
        };
        let own = place
            .transform()
            .inverse()
            .transform_vector3(axis)
            .abs()
            .max_position();
        block.size[own] = ((block.size[own] + by / place.scale[own].abs()) * 1e3).round() / 1e3;
        let is_sound = place.turn.x == 0.0
            && place.turn.z == 0.0
            && place.scale.y > 0.0
            && block.size[own] > 0.0;
        object.set_block(block);
        is_sound.then_some(object)
    }
}
