//! Baking a level's tactics, and the views that are drawn on their floors.

mod ground;
mod sight;
mod spots;
mod teams;
mod timing;

use std::sync::{Arc, OnceLock};

use glam::Vec3;
pub(crate) use ground::Ground;
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Stepper, default_start};
use parapet_runtime::rules::Rules;
use parapet_runtime::tactics::baked::{fingerprint_of, seeds_of};
use parapet_runtime::tactics::{Network, Tactics};
pub use sight::SightView;
pub use teams::{Post, Team};
pub use timing::Timing;

use crate::classes::Class;
use crate::monitor::ProgressMonitor;
use crate::routes::{Graph, Purpose, Routes};
use crate::tints::{Strip, Survey};

/// Half cover is tried as a vault at most this many metres apart.
const VAULT_SPACING: f32 = 6.0;

/// Bakes tactics, and keeps what it has learnt from one edit to the next.
pub struct Baker(Routes);

/// A level as bots know it. A clone shares all of it.
#[derive(Clone)]
pub struct Battlefield(Arc<Field>);

struct Field {
    tactics: Tactics,
    teams: Vec<Team>,
    graph: Graph,
    /// For each patch of the graph, its baked floor.
    floor_of: Vec<Option<u32>>,
    /// The cover that hides a body.
    cover: Vec<Strip>,
    ground: OnceLock<Ground>,
}

impl Default for Baker {
    fn default() -> Self {
        Self::with_stepper(Stepper::default())
    }
}

impl Baker {
    /// For bots that have a game's own modes too.
    pub fn with_stepper(stepper: Stepper) -> Self {
        Self(Routes::with_stepper(stepper).for_purpose(Purpose::Bots))
    }

    /// Bakes all that is reached from a level's starts, threats and objectives, and from the places
    /// in `also_from`. Gives `None` if it was stopped.
    pub fn bake(
        &mut self,
        level: &Level,
        survey: &Survey,
        also_from: &[Vec3],
        monitor: &ProgressMonitor,
    ) -> Option<Battlefield> {
        let _span = tracing::info_span!("bake").entered();
        let rules = survey.rules();
        let mut seeds = also_from.to_vec();
        let first_start = default_start(level, rules.profile, rules.world);
        seeds.extend(first_start.map(|start| start.position));
        seeds.extend(seeds_of(level));
        let center = seeds.first().copied().unwrap_or_default();
        let graph = self.0.graph(rules.world, rules.profile, center, monitor)?;

        let mut cover = survey.strips();
        cover.retain(|strip| strip.class.hides_body());
        let (baked, floor_of) = graph.bake(&seeds, &vaults_of(&cover, rules), monitor)?;
        let network = Network::new(baked);
        let spots = spots::find(survey, &cover, &graph, &network, monitor)?;
        let mut baked = network.baked;
        baked.spots = spots;
        baked.level = fingerprint_of(level);
        baked.profile = rules.profile.fingerprint();
        Some(Battlefield(Arc::new(Field {
            tactics: Tactics::from_baked(baked),
            teams: Team::all(level),
            graph,
            floor_of,
            cover,
            ground: OnceLock::new(),
        })))
    }
}

/// The near and the far side of some places along each stretch of half cover.
fn vaults_of(cover: &[Strip], rules: Rules) -> Vec<[Vec3; 2]> {
    let radius = rules.profile.body.radius;
    let beyond = rules.profile.cover.vault_depth + radius;
    let mut vaults = Vec::new();
    for strip in cover.iter().filter(|it| it.class == Class::HalfCover) {
        let count = (strip.length() / VAULT_SPACING).ceil();
        for index in 0..count as u32 {
            let foot = strip.at((index as f32 + 0.5) / count).bottom;
            vaults.push([foot + strip.out * radius, foot - strip.out * beyond]);
        }
    }
    vaults
}

impl Battlefield {
    /// What a game would load.
    pub fn tactics(&self) -> &Tactics {
        &self.0.tactics
    }

    /// The teams that the level's starts name.
    pub fn teams(&self) -> &[Team] {
        &self.0.teams
    }

    /// The world and the profile that it was baked for.
    pub fn rules(&self) -> Rules<'_> {
        self.0.graph.map().rules()
    }

    /// What steps its bots.
    pub fn stepper(&self) -> &Stepper {
        &self.0.graph.map().stepper
    }

    /// The place on a baked floor at which a character that is put at a point comes to stand.
    pub(crate) fn footing(&self, point: Vec3) -> Option<Vec3> {
        let graph = &self.0.graph;
        let feet = graph.footing(point)?;
        let network = self.tactics().network();
        network.floor_at(feet, self.rules()).map(|_| feet)
    }

    /// Cuts the floors up for the views now, so that the first of those is as quick as the rest.
    pub fn prepare_views(&self) {
        self.ground();
    }

    pub(crate) fn cover(&self) -> &[Strip] {
        &self.0.cover
    }

    pub(crate) fn ground(&self) -> &Ground {
        let field = &self.0;
        field
            .ground
            .get_or_init(|| Ground::new(&field.graph, &field.floor_of))
    }
}
