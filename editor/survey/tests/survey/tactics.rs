//! Baked tactics: the cover query, claims, paths and the file.

use glam::{DVec3, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::Peek;
use parapet_runtime::profile::Profile;
use parapet_runtime::tactics::{Claims, CoverQuery, Path, PathQuery, Spot, Tactics};
use parapet_runtime::world::World;
use parapet_survey::tactics::Battlefield;

use crate::scenes::random_level;
use crate::{bake, field};

/// The default character's eye, standing and crouched, and how far it leans.
pub const EYE: f32 = 1.66;
const CROUCHED_EYE: f32 = 0.86;
const LEAN: f32 = 0.55;
const START: &str = "{ kind = 'start', at = [0, 0, 10] }";

/// Every triangle of a level, for rays that share no code with the product's.
pub struct Rays(Vec<[DVec3; 3]>);

impl Rays {
    pub fn new(world: &World) -> Self {
        let mut triangles = Vec::new();
        world.for_each_source_triangle(|corners| triangles.push(corners));
        Self(triangles)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (from, to) = (from.as_dvec3(), to.as_dvec3());
        let side = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| (b - a).cross(c - a).dot(d - a);
        !self.0.iter().any(|&[a, b, c]| {
            let turns = [(a, b), (b, c), (c, a)].map(|(p, q)| side(from, to, p, q));
            let is_within = turns.iter().all(|it| *it >= 0.0) || turns.iter().all(|it| *it <= 0.0);
            is_within && side(a, b, c, from) * side(a, b, c, to) < 0.0
        })
    }

    /// Whether an eye sees the head or the chest of a body of some height.
    pub fn sees_body(&self, eye: Vec3, feet: Vec3, height: f32) -> bool {
        let mut shares = [0.88, 0.55].into_iter();
        shares.any(|share| self.is_clear(eye, feet + Vec3::Y * share * height))
    }
}

pub fn random_floor(field: &Battlefield, random: &mut fastrand::Rng) -> Vec3 {
    let floors = &field.tactics().network().baked.floors;
    random.choice(floors).unwrap().at
}

pub fn spots(field: &Battlefield, near: Vec3, threats: &[Vec3]) -> Vec<Spot> {
    let query = CoverQuery::new(near, threats.to_vec());
    field.tactics().cover(&query, field.rules()).collect()
}

fn path(field: &Battlefield, query: &PathQuery) -> Option<Path> {
    field.tactics().path(query, field.rules())
}

fn peeking_eye(spot: &Spot, peek: Peek) -> Vec3 {
    match peek {
        Peek::Round(side) => {
            let height = if spot.crouched { CROUCHED_EYE } else { EYE };
            spot.stance + Vec3::Y * height + Vec3::Y.cross(spot.out) * side.sign() * LEAN
        }
        _ => spot.stance + Vec3::Y * EYE,
    }
}

#[test]
fn every_offered_spot_is_hidden_and_each_way_to_fire_really_sees() {
    let (mut offered, mut ways, mut grazing) = (0, 0, 0);
    for seed in 1..=4 {
        let field = bake(&random_level(seed));
        let rays = Rays::new(field.rules().world);
        let mut random = fastrand::Rng::with_seed(seed);
        for count in (1..=4).cycle().take(24) {
            let threats = Vec::from_iter((0..count).map(|_| random_floor(&field, &mut random)));
            let eyes = Vec::from_iter(threats.iter().map(|feet| *feet + Vec3::Y * EYE));
            let near = random_floor(&field, &mut random);
            for spot in spots(&field, near, &threats) {
                offered += 1;
                let height = if spot.crouched { 1.0 } else { 1.8 };
                let is_seen = eyes
                    .iter()
                    .any(|it| rays.sees_body(*it, spot.stance, height));
                assert!(!is_seen, "{seed}: {spot:?} {threats:?}");
                assert!(spot.path_length <= 15.0);
                assert!(spot.path_length >= spot.stance.with_y(near.y).distance(near) - 1e-3);
                for &peek in spot.fire() {
                    ways += 1;
                    let sees = |shift: f32| {
                        let eye = peeking_eye(&spot, peek) + Vec3::Y.cross(spot.out) * shift;
                        eyes.iter().any(|threat| rays.is_clear(eye, *threat))
                    };
                    // To stand up at an edge, the character first shifts a little from it.
                    grazing += usize::from(!sees(0.0));
                    let mut shifts = (-8..=8).map(|centimetres| centimetres as f32 / 100.0);
                    assert!(shifts.any(sees), "{seed}: {peek:?} {spot:?} {threats:?}");
                }
            }
        }
    }
    assert!(offered > 300 && ways > 100, "{offered} {ways}");
    assert!(grazing * 50 <= ways, "{grazing} of {ways}");
}

#[test]
fn a_barrier_offers_its_far_side_with_a_way_over_and_round_each_end() {
    let field = bake(&field("{ size = [4, 1.15, 0.6] }", START));
    let threat = Vec3::new(0.0, 0.0, -20.0);
    let found = spots(&field, Vec3::new(-6.0, 0.0, 3.0), &[threat]);
    let names = |spot: &Spot| Vec::from_iter(spot.fire().iter().map(|peek| peek.name()));
    assert!(found.iter().all(|it| it.crouched && it.stance.z > 0.3));
    assert!(found.is_sorted_by(|a, b| a.stance.x < b.stance.x));
    assert_eq!(names(&found[0]), ["over", "left"]);
    assert_eq!(names(&found[1]), ["over"]);
    assert_eq!(names(&found[found.len() - 1]), ["over", "right"]);

    let rules = field.rules();
    assert!(!found[1].is_flanked(&[threat], rules));
    let flanker = Vec3::new(15.0, 0.0, 2.0);
    assert!(found[1].is_flanked(&[threat, flanker], rules));
    assert_eq!(spots(&field, Vec3::Z * 3.0, &[threat, -threat]), []);
    assert_eq!(spots(&field, Vec3::Z * 20.0, &[threat]), []);
    assert_eq!(spots(&field, Vec3::splat(500.0), &[threat]), []);
}

#[test]
fn a_spot_to_fire_from_ranks_above_a_nearer_one_that_only_hides() {
    let field = bake(&field("{ size = [10, 3, 0.6] }", START));
    let found = spots(&field, Vec3::Z * 2.0, &[Vec3::Z * -25.0]);
    let firing = Vec::from_iter(found.iter().map(|it| !it.fire().is_empty()));
    assert_eq!(firing[..3], [true, true, false]);
    assert!(found[2].path_length < found[0].path_length);
}

#[test]
fn a_claimed_spot_and_those_that_touch_it_are_free_only_for_its_owner() {
    let field = bake(&field(
        "{ size = [1, 2, 0.6] }, { size = [4, 2, 1], at = [6, 0, 0] }",
        START,
    ));
    let found = spots(&field, Vec3::Z * 2.0, &[Vec3::Z * -25.0]);
    let mut claims = Claims::new(&Profile::default());
    let granted = Vec::from_iter((0..found.len()).filter(|it| claims.claim(*it, &found[*it])));
    assert!((2..found.len()).contains(&granted.len()));
    for (a, b) in granted
        .iter()
        .flat_map(|a| granted.iter().map(move |b| (*a, *b)))
    {
        assert!(a == b || found[a].stance.distance(found[b].stance) > 0.7);
    }
    assert!(claims.is_free_for(&0, &found[0]) && !claims.is_free_for(&99, &found[0]));
    claims.release(&0);
    assert!(claims.claim(99, &found[0]));
}

#[test]
fn a_path_is_about_as_long_as_the_way_round_a_wall() {
    let field = bake(&field("{ size = [20, 9, 0.6], tags = ['NoClimb'] }", START));
    let round = 2.0 * Vec3::new(10.35, 0.0, 7.35).length() + 1.3;
    let query = PathQuery::new(Vec3::Z * 8.0, Vec3::Z * -8.0);
    let length = path(&field, &query).unwrap().length();
    assert!((0.95..1.12).contains(&(length / round)), "{length}");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let mut place = || Vec3::new(50.0 * random.f32() - 25.0, 0.0, 3.0 + 22.0 * random.f32());
        let query = PathQuery::new(place(), place());
        let straight = query.from.distance(query.to);
        let length = path(&field, &query).unwrap().length();
        assert!(
            (straight - 0.8..1.15 * straight + 0.5).contains(&length),
            "{length} {straight}"
        );
    }
    assert_eq!(path(&field, &PathQuery::new(Vec3::Z, Vec3::X * 99.0)), None);
}

/// A threat sees the straight way from `WEST` to `EAST`, and not the way behind a long wall.
pub const SCREEN: &str = "{ size = [30, 3, 0.5], at = [0, 0, 4], tags = ['NoClimb'] }";
pub const WEST: Vec3 = Vec3::new(-18.0, 0.0, 1.0);
pub const EAST: Vec3 = Vec3::new(18.0, 0.0, 1.0);
pub const WATCHER: Vec3 = Vec3::new(0.0, 0.0, -25.0);

#[test]
fn a_path_that_avoids_a_threat_goes_behind_a_wall_if_the_detour_is_allowed() {
    let field = bake(&field(SCREEN, START));
    let passes_behind = |query: &PathQuery| {
        let path = path(&field, query).unwrap();
        path.point_at(path.length() / 2.0).z > 4.0
    };
    let quickest = PathQuery::new(WEST, EAST);
    assert!(!passes_behind(&quickest));
    let mut wary = quickest.avoiding([WATCHER]);
    assert!(passes_behind(&wary));
    wary.max_detour = 1.0;
    assert!(!passes_behind(&wary));
}

#[test]
fn a_baked_file_reads_back_the_same_and_a_stale_or_broken_one_is_refused_by_name() {
    let level = field("{ size = [4, 1.15, 0.6] }", START);
    let profile = Profile::default();
    let bytes = bake(&level).tactics().to_bytes();
    let read = |bytes: &[u8], level: &Level, profile: &Profile| {
        let read = Tactics::from_bytes("yard.tactics", bytes, level, profile);
        read.map_err(|error| error.to_string())
    };
    assert_eq!(read(&bytes, &level, &profile).unwrap().to_bytes(), bytes);

    let moved = field("{ size = [4, 1.15, 0.6], at = [1, 0, 0] }", START);
    let refusal = read(&bytes, &moved, &profile).unwrap_err();
    assert!(
        refusal.starts_with("yard.tactics: it is stale: the level"),
        "{refusal}"
    );
    let guarded = format!("{START}, {{ kind = 'threat' }}");
    assert!(
        read(
            &bytes,
            &field("{ size = [4, 1.15, 0.6] }", &guarded),
            &profile
        )
        .is_err()
    );
    let mut other = profile.clone();
    other.rifle.damage = 50.0;
    other.camera.distance = 5.0;
    assert!(read(&bytes, &level, &other).is_ok());
    other.jump.apex = 0.5;
    assert!(
        read(&bytes, &level, &other)
            .unwrap_err()
            .contains("stale: the profile")
    );

    let mut random = fastrand::Rng::with_seed(1);
    for index in (0..60).chain(std::iter::repeat_with(|| random.usize(..bytes.len())).take(60)) {
        let mut flipped = bytes.clone();
        flipped[index] ^= 4;
        for broken in [&flipped, &bytes[..index]] {
            let refusal = read(broken, &level, &profile).unwrap_err();
            assert!(refusal.starts_with("yard.tactics: "), "{refusal}");
        }
    }
    let mut newer = bytes.clone();
    newer[16] = 2;
    assert!(
        read(&newer, &level, &profile)
            .unwrap_err()
            .contains("newer Parapet")
    );
}
