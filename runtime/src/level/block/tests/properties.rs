//! Random levels on a grid, where nearly every face is flush with another, turned as a whole.

use glam::{Affine3A, IVec3, Vec2};
use proptest::prelude::*;

use super::*;
use crate::level::{Block, Clip, Placement, Purpose, Room, Shape};
use crate::testing::seeded;

/// The grid's step and the rooms' walls, in metres. Floats can't hold it exactly.
const CELL: f32 = 0.3;
/// Every block lies within this many cells of the origin.
const REACH: i32 = 12;

/// A box on the grid.
#[derive(Debug, Clone, Copy)]
struct Cells {
    min: IVec3,
    size: IVec3,
    purpose: Purpose,
    /// How it is written: turned by this many right angles, with its size swapped to match.
    quarter_turns: u8,
    is_prism: bool,
}

impl Cells {
    fn holds(&self, cell: IVec3, margin: i32) -> bool {
        cell.cmpge(self.min - margin).all() && cell.cmplt(self.min + self.size + margin).all()
    }

    fn is_room(&self) -> bool {
        matches!(self.purpose, Purpose::Room(_))
    }

    fn object(&self, whole: Placement) -> Object {
        let mut size = self.size.as_vec3() * CELL;
        let base = self.min.as_vec3() * CELL + size.with_y(0.0) / 2.0;
        if self.quarter_turns % 2 == 1 {
            std::mem::swap(&mut size.x, &mut size.z);
        }
        let shape = if self.is_prism {
            Shape::Prism
        } else {
            Shape::Box
        };
        let mut block = Block::new(shape, size);
        block.purpose = self.purpose;
        let mut object = Object::block("", block);
        let own = Placement {
            turn: Vec3::Y * 90.0 * f32::from(self.quarter_turns),
            ..Placement::at(base)
        };
        object.placement = Placement::from_transform(whole.transform() * own.transform());
        // As the editor rounds what it places.
        object.placement.at = (object.placement.at * 1e4).round() / 1e4;
        object
    }
}

fn cells() -> impl Strategy<Value = Cells> {
    let purpose = prop_oneof![
        Just(Purpose::Solid),
        Just(Purpose::Cut),
        Just(Purpose::Room(Room::new(CELL))),
    ];
    let min = [-4..3, -2..2, -4..3];
    let size = [1..7, 1..5, 1..7];
    (min, size, purpose, 0..4u8, any::<bool>()).prop_map(
        |(min, size, purpose, quarter_turns, is_prism)| Cells {
            min: min.into(),
            size: size.into(),
            purpose,
            quarter_turns,
            is_prism,
        },
    )
}

fn whole_placement() -> impl Strategy<Value = Placement> {
    let turn = prop_oneof![
        Just(Vec3::ZERO),
        Just(Vec3::Y * 45.0),
        (0.0..360.0f32).prop_map(|yaw| Vec3::Y * yaw),
        [-60.0..60.0f32, 0.0..360.0f32, -60.0..60.0f32].prop_map(Vec3::from),
    ];
    let at = [-200.0..200.0f32, -9.0..9.0f32, -200.0..200.0f32];
    (turn, at).prop_map(|(turn, at)| Placement {
        turn,
        ..Placement::at(at.into())
    })
}

fn built(objects: impl IntoIterator<Item = Object>) -> Level {
    let mut level = Level::default();
    for object in objects {
        level.add(object);
    }
    level.rebuild_blocks().unwrap();
    level
}

/// The volume and the area of the cells that are filled, by counting them.
fn count(is_filled: impl Fn(IVec3) -> bool) -> (f64, f64) {
    let mut filled = 0;
    let mut faces = 0;
    for x in -REACH..REACH {
        for y in -REACH..REACH {
            for z in -REACH..REACH {
                let cell = IVec3::new(x, y, z);
                filled += i32::from(is_filled(cell));
                for axis in IVec3::AXES {
                    faces += i32::from(is_filled(cell) != is_filled(cell + axis));
                }
            }
        }
    }
    let cell = f64::from(CELL);
    (
        f64::from(filled) * cell.powi(3),
        f64::from(faces) * cell.powi(2),
    )
}

/// Blocks of every shape, anywhere, with clips.
fn any_block(random: &mut fastrand::Rng) -> Object {
    let is_on_grid = random.bool();
    let mut length = |most: f32| {
        let metres = random.f32() * most;
        if is_on_grid {
            (metres * 2.0).round() / 2.0
        } else {
            metres
        }
    };
    let size = Vec3::new(length(5.0), length(3.0), length(5.0)) + 0.5;
    let at = Vec3::new(length(4.0), length(2.0), length(4.0));
    let bend = Vec2::new(length(3.0), length(3.0)) + 0.5;
    let clip = Clip {
        at: Vec3::Y * length(2.0),
        normal: Vec3::new(length(2.0) - 1.0, 1.0, length(2.0) - 1.0),
    };
    let (_, shape) = Shape::KINDS[random.usize(..Shape::KINDS.len())];
    let mut block = Block::new(shape, size);
    let mut room = Room::new(0.25);
    room.open[random.usize(..6)] = random.bool();
    block.purpose = [Purpose::Solid, Purpose::Cut, Purpose::Room(room)][random.usize(..3)];
    let mut object = Object::block("", block);
    object.set_points(vec![Vec2::ZERO, Vec2::X * size.x, bend]);
    if random.u8(..4) == 0 {
        object.set_clips(vec![clip]);
    }
    object.placement.at = at;
    object.placement.turn.y = [0.0, 90.0, 45.0, random.f32() * 360.0][random.usize(..4)];
    object.placement.scale.x = [1.0, 1.0, -1.0, 2.0][random.usize(..4)];
    object
}

fn any_blocks(seed: u64) -> Vec<Object> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..6).map(|_| any_block(&mut random)).collect()
}

/// The bits of each block's model.
fn models<'a>(objects: impl Iterator<Item = &'a Object>) -> Vec<Vec<[u32; 3]>> {
    let bits = |object: &Object| {
        let positions = object.model().primitives().flat_map(|it| &it.positions);
        positions
            .map(|it| it.to_array().map(f32::to_bits))
            .collect()
    };
    objects.map(bits).collect()
}

/// An object's own shape, in the world.
fn shape_of(object: &Object) -> Vec<[DVec3; 3]> {
    let transform: Affine3A = object.placement.transform();
    let to_world = |corner: Vec3| transform.transform_point3(corner).as_dvec3();
    let triangles = object.shape_triangles().into_iter();
    triangles.map(|triangle| triangle.map(to_world)).collect()
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn flush_blocks_leave_the_volume_and_area_that_counting_gives(
        boxes in prop::collection::vec(cells(), 2..7),
        whole in whole_placement(),
    ) {
        let level = built(boxes.iter().map(|cells| cells.object(whole)));
        let is_cut = |cell| boxes.iter().any(|it| it.purpose == Purpose::Cut && it.holds(cell, 0));
        let in_rooms = |cell, margin| boxes.iter().any(|it| it.is_room() && it.holds(cell, margin));
        let mut volume_of_rooms = 0.0;
        for (cells, id) in boxes.iter().zip(level.objects.keys()) {
            let triangles = triangles(&level, *id);
            prop_assert!(is_closed(&triangles));
            prop_assert_eq!(slivers(&triangles), Vec::<[DVec3; 3]>::new());
            // A skin has area and no volume, so this finds one wherever it is.
            let surface = area(&triangles) / f64::from(CELL).powi(2);
            prop_assert!((surface - surface.round()).abs() < 0.3, "{surface} faces");
            let (expected_volume, expected_area) = match cells.purpose {
                Purpose::Solid => count(|cell| cells.holds(cell, 0) && !is_cut(cell)),
                Purpose::Cut => (0.0, 0.0),
                Purpose::Room(_) => {
                    volume_of_rooms += volume(&triangles);
                    let to_world = whole.transform();
                    let is_own = |cell: IVec3| {
                        let center = to_world.transform_point3((cell.as_vec3() + 0.5) * CELL);
                        cells.holds(cell, 1) && winding(&triangles, center) > 0
                    };
                    count(is_own)
                }
            };
            prop_assert!((volume(&triangles) - expected_volume).abs() < 0.01);
            prop_assert!((area(&triangles) - expected_area).abs() < 0.04, "{} {expected_area}", area(&triangles));
        }
        let (walls, _) = count(|cell| in_rooms(cell, 1) && !in_rooms(cell, 0) && !is_cut(cell));
        prop_assert!((volume_of_rooms - walls).abs() < 0.02, "{volume_of_rooms} {walls}");
    }

    #[test]
    fn what_stands_of_any_shape_is_closed_and_outside_every_cut(seed: u64) {
        let level = built(any_blocks(seed));
        let shapes: Vec<_> = level.objects.values().map(|it| (it, shape_of(it))).collect();
        let mut random = fastrand::Rng::with_seed(seed);
        for (id, object) in &level.objects {
            let block = object.as_block().unwrap();
            let triangles = triangles(&level, *id);
            prop_assert!(is_closed(&triangles));
            prop_assert_eq!(slivers(&triangles), Vec::<[DVec3; 3]>::new());
            let mut wrong = 0;
            for _ in 0..100 {
                let point = Vec3::new(random.f32(), random.f32() / 2.0, random.f32()) * 6.0;
                let holders = shapes.iter().filter(|(_, shape)| winding(shape, point) != 0);
                let mut is_in_own = false;
                let mut is_taken_out = false;
                for (holder, _) in holders {
                    let other = holder.as_block().unwrap();
                    is_in_own |= std::ptr::eq(*holder, object);
                    is_taken_out |= other.is_cut() || other.room().and(block.room()).is_some();
                }
                let stands = winding(&triangles, point) == 1;
                let is_known = is_taken_out || block.room().is_none();
                wrong += i32::from(is_known && stands != (is_in_own && !is_taken_out));
            }
            // One point may fall within the tolerance of a face.
            prop_assert!(wrong <= 1, "{wrong} points are wrong");
        }
    }

    #[test]
    fn blocks_at_the_ends_of_every_range_come_out_closed(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pick = |values: &[f32]| values[random.usize(..values.len())];
        let far = pick(&[0.0, 0.0, 4999.9, 40_000.0]);
        let mut objects = any_blocks(seed);
        for object in &mut objects {
            let mut block = *object.as_block().unwrap();
            block.size = block.size.to_array().map(|side| pick(&[side, side, 0.001, 5000.0])).into();
            if let Purpose::Room(room) = &mut block.purpose {
                room.walls = pick(&[0.01, 0.25, 100.0]);
            }
            object.set_block(block);
            object.placement.at.x += far;
            object.placement.turn.x = pick(&[0.0, 0.0, 0.001, 90.0]);
            object.placement.scale.z = pick(&[1.0, 1.0, 1.0, 1e-6, 1e6]);
        }
        let level = built(objects);
        for id in level.objects.keys() {
            let triangles = triangles(&level, *id);
            prop_assert!(triangles.iter().flatten().all(|corner| corner.is_finite()));
            prop_assert!(is_closed(&triangles));
        }
    }

    #[test]
    fn the_order_of_blocks_changes_no_bit(seed: u64) {
        let forward = built(any_blocks(seed));
        let backward = built(any_blocks(seed).into_iter().rev());
        prop_assert!(models(forward.objects.values()) == models(backward.objects.values().rev()));
    }

    /// A whole level is rebuilt on several threads, and an edit mostly on one.
    #[test]
    fn rebuilding_near_each_edit_gives_the_bits_of_rebuilding_all(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut level = Level::default();
        for _ in 0..9 {
            let ids: Vec<ObjectId> = level.objects.keys().copied().collect();
            let id = match random.choice(ids).filter(|_| random.u8(..3) == 0) {
                None => level.add(any_block(&mut random)),
                Some(id) => {
                    let object = level.objects.get_mut(&id).unwrap();
                    match random.u8(..4) {
                        0 => object.hidden = !object.hidden,
                        1 => object.set_part("top", crate::level::Preset::Decoration.into()),
                        2 => object.placement.at.x += 3.0,
                        _ => drop(level.objects.remove(&id)),
                    }
                    id
                }
            };
            level.rebuild_blocks_near(&[id]).unwrap();
        }
        let text = level.to_toml("a.level.toml".as_ref()).unwrap();
        let reopened = Level::from_toml("a.level.toml", &text).unwrap();
        prop_assert!(models(level.objects.values()) == models(reopened.objects.values()));
    }
}
