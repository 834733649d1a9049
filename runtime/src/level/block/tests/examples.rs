//! Levels as a designer would write them.

use super::*;
use crate::level::{Purpose, Side, Tag};

const ROOM: &str = "[[block]]\nname = 'Room'\nsize = [8, 3, 6]\nwalls = 0.25\n";
const DOOR: &str = "[[block]]\nname = 'Door'\nsize = [1.2, 2.2, 1]\nat = [0, 0, 3]\ncut = true\n";

#[track_caller]
fn assert_volume(level: &Level, expected: f64) {
    let triangles = all_triangles(level);
    assert!(is_closed(&triangles));
    let volume = volume(&triangles);
    assert!((volume - expected).abs() < 1e-3, "{volume}, not {expected}");
}

fn refusal(text: &str) -> String {
    let text = format!("version = 2\n[[block]]\nname = 'Hall'\n{text}");
    Level::from_toml("f", &text).unwrap_err().to_string()
}

#[test]
fn a_doorway_at_floor_level_leaves_no_sill_and_no_hole() {
    let level = level(&format!("{ROOM}open = ['top']\n{DOOR}"));
    assert_volume(
        &level,
        8.5 * 3.25 * 6.5 - 8.0 * 3.0 * 6.0 - 1.2 * 2.2 * 0.25,
    );
    let corners = all_triangles(&level).concat();
    let is_level = |y: f64| [-0.25, 0.0, 2.2f32, 3.0].contains(&(y as f32));
    assert!(corners.iter().all(|corner| is_level(corner.y)));
}

#[test]
fn an_open_side_has_no_wall_and_no_corner_posts() {
    let level = level(&format!("{ROOM}open = ['front', 'left']"));
    assert_volume(&level, 8.25 * 3.5 * 6.25 - 8.0 * 3.0 * 6.0);
}

#[test]
fn a_prism_is_the_same_in_either_winding_and_with_its_first_point_repeated() {
    for outline in [
        "[0, 0], [6, 0], [6, 2], [2, 2], [2, 5], [0, 5]",
        "[0, 5], [2, 5], [2, 2], [6, 2], [6, 0], [0, 0], [0, 5]",
    ] {
        let prism = format!("[[block]]\nshape = 'prism'\nheight = 3\noutline = [{outline}]\n");
        assert_volume(&level(&prism), 18.0 * 3.0);
        // Mitred walls add the perimeter times their thickness, and four squares in all.
        let grown = 18.0 + 22.0 * 0.5 + 4.0 * 0.25;
        assert_volume(&level(&(prism + "walls = 0.5")), grown * 4.0 - 18.0 * 3.0);
    }
}

#[test]
fn a_mitred_wall_has_the_volume_of_a_straight_one_as_long() {
    let wall = "[[block]]\nshape = 'wall'\nheight = 2\nthickness = 0.4\n";
    let bent = level(&format!("{wall}path = [[0, 0], [5, 0], [8, 4]]"));
    assert_volume(&bent, 10.0 * 2.0 * 0.4);
    let ring = format!("{wall}path = [[0, 0], [4, 0], [4, 3], [0, 3]]\nclosed = true");
    assert_volume(&level(&ring), 14.0 * 2.0 * 0.4);
}

#[test]
fn a_clip_removes_what_is_in_front_and_a_clipped_room_keeps_a_roof() {
    let clip = "clip = [{ at = [0, 1.5, 0], normal = [0, 1, 1] }]";
    let block = level(&format!("[[block]]\nsize = [2, 2, 2]\n{clip}"));
    assert_volume(&block, 8.0 - 1.5 * 1.5);
    let attic = level(&format!("{ROOM}{clip}"));
    assert!(!is_solid(&attic, [0.1, 1.4, 0.0]));
    assert!(is_solid(&attic, [0.1, 1.7, 0.0]));
    assert!(!is_solid(&attic, [0.1, 1.9, 0.0]));
}

#[test]
fn a_bent_corridor_opens_into_the_rooms_at_both_its_ends() {
    let level = level(&format!(
        "{ROOM}[[block]]\nsize = [4, 3, 4]\nwalls = 0.25\nat = [13.4142, 0, 5.4142]\nyaw = 45\n\
         [[block]]\nshape = 'wall'\npath = [[4, 0], [8, 0], [12, 4]]\nthickness = 2\nheight = 2.5\n\
         walls = 0.25"
    ));
    let triangles = all_triangles(&level);
    let way = [[0.0, 0.0], [8.0, 0.0], [13.0, 5.0]].map(|[x, z]| DVec3::new(x, 1.0, z));
    for leg in way.windows(2) {
        // A skin has no inside, so look for any triangle that the way passes through.
        for [a, b, c] in &triangles {
            let side =
                |p: DVec3, q: DVec3| (p - leg[0]).cross(q - leg[0]).dot(leg[1] - leg[0]) > 0.0;
            let is_in_front = |point: DVec3| (b - a).cross(c - a).dot(point - a) > 0.0;
            let is_through = side(*a, *b) == side(*b, *c) && side(*b, *c) == side(*c, *a);
            assert!(!is_through || is_in_front(leg[0]) == is_in_front(leg[1]));
        }
    }
    assert!(is_solid(&level, [8.6, 1.0, -0.9]), "the bend is closed");
}

#[test]
fn furniture_panes_and_what_moves_are_left_whole() {
    let cube = "[[block]]\nname = 'Kept'\nsize = [1, 1, 1]\n";
    for more in [
        "",
        "at = [0, 0, 3]\nuncut = true",
        "at = [0, 0, 3]\nmass = 5",
    ] {
        let level = level(&format!("{ROOM}{DOOR}{cube}{more}"));
        let (id, _) = named(&level, "Kept");
        assert!(
            (volume(&triangles(&level, id)) - 1.0).abs() < 1e-6,
            "{more}"
        );
    }
    let level = level(&format!("{DOOR}{cube}at = [0, 0, 3]"));
    assert!(named(&level, "Kept").1.is_cut_away());
    assert!(!named(&level, "Door").1.is_cut_away());
}

/// The area of the faces of a kind that have a tag.
fn tagged_area(level: &Level, side: Side, tag: Tag) -> f64 {
    let mut tagged = Vec::new();
    for placed in level.placed_nodes() {
        for (primitive, tags) in placed.primitives().iter().zip(placed.primitive_tags()) {
            if tags.has(tag) && primitive.face().unwrap().side == side {
                let (triangles, _) = primitive.positions.as_chunks::<3>();
                tagged.extend(triangles.iter().map(|it| it.map(Vec3::as_dvec3)));
            }
        }
    }
    (area(&tagged) * 1e3).round() / 1e3
}

#[test]
fn faces_keep_their_tags_and_a_reveal_has_the_cuts_or_else_the_blocks() {
    let room = format!("{ROOM}tags = ['NoCover']\nface.front.tags = ['NoWallRun']\n");
    let reveal = 1.7;
    let plain = level(&format!("{room}{DOOR}"));
    assert_eq!(tagged_area(&plain, Side::Inside, Tag::NoWallRun), 21.36);
    assert_eq!(tagged_area(&plain, Side::Reveal, Tag::NoWallRun), 0.0);
    assert_eq!(tagged_area(&plain, Side::Reveal, Tag::NoCover), reveal);
    let tagged = level(&format!("{room}{DOOR}tags = ['Hazard']"));
    assert_eq!(tagged_area(&tagged, Side::Reveal, Tag::Hazard), reveal);
    assert_eq!(tagged_area(&tagged, Side::Reveal, Tag::NoCover), 0.0);
    assert_eq!(tagged_area(&tagged, Side::Inside, Tag::Hazard), 0.0);
}

#[test]
fn a_wall_between_rooms_is_built_once_and_each_side_belongs_to_its_room() {
    for yaw in [0.0, 30.0f32] {
        let at = glam::Quat::from_rotation_y(yaw.to_radians()) * Vec3::X * 6.25;
        let level = level(&format!(
            "{ROOM}yaw = {yaw}\n\
             [[block]]\nsize = [4, 3, 4]\nwalls = 0.25\nat = {at}\nyaw = {yaw}\ntags = ['NoCover']"
        ));
        let apart = (8.5 * 6.5 + 4.5 * 4.5) * 3.5 - (48.0 + 16.0) * 3.0;
        assert!((volume(&all_triangles(&level)) - apart + 0.25 * 4.5 * 3.5).abs() < 0.01);
        assert!((tagged_area(&level, Side::Inside, Tag::NoCover) - 80.0).abs() < 0.01);
    }
}

#[test]
fn blocks_that_move_together_are_not_carved_again() {
    let mut level = level(&format!("{ROOM}{DOOR}"));
    for object in level.objects.values_mut() {
        object.placement.at += Vec3::new(7.3, 1.1, -20.7);
    }
    assert_eq!(level.rebuild_blocks().unwrap(), []);
    let (door, _) = named(&level, "Door");
    level.objects.get_mut(&door).unwrap().placement.at.x += 1.0;
    assert_eq!(level.rebuild_blocks().unwrap(), [named(&level, "Room").0]);
}

#[test]
fn a_bad_shape_is_refused_by_line_and_name() {
    let prism =
        |outline: &str| refusal(&format!("shape = 'prism'\nheight = 3\noutline = {outline}"));
    assert_eq!(
        prism("[[0, 0], [4, 4], [4, 0], [0, 4]]"),
        "f: line 6: \"Hall\" has an outline that crosses or touches itself, \
         after point 1 and after point 3"
    );
    assert!(prism("[[0, 0], [4, 0], [2, 0]]").contains("crosses or touches"));
    assert!(prism("[[0, 0], [4, 0], [4, 0]]").contains("\"Hall\" needs at least 3"));
    assert!(prism("[]").contains("\"Hall\" needs at least 3"));
    let many = format!("[{}]", "[0, 1], [1, 0], ".repeat(2000));
    assert!(prism(&many).contains("more than 2000 points"));
    for (text, expected) in [
        ("shape = 'prism'\nsize = [1, 1, 1]", "a prism has no `size`"),
        ("shape = 'wall'\nheight = 1", "has no `path`"),
        (
            "size = [1, 1, 1]\nwalls = 1\ncut = true",
            "either a room or a cut",
        ),
        (
            "size = [1, 1, 1]\nwalls = 1\nshape = 'ramp'",
            "box, cylinder, prism, wall",
        ),
        (
            "size = [1, 1, 1]\nopen = ['top']",
            "\"Hall\" has `open` faces",
        ),
        (
            "size = [1, 1, 1]\nclip = [{ normal = [0, 0, 0] }]",
            "\"Hall\" has a clip",
        ),
    ] {
        assert!(refusal(text).contains(expected), "{}", refusal(text));
    }
}

#[test]
fn a_heap_of_rooms_is_refused_before_it_is_carved() {
    let error = Level::from_toml("f", &ROOM.repeat(500)).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("f: \"Room\": with it rooms and cuts overlap")
    );
}

#[test]
fn a_box_becomes_a_prism_of_its_size_and_points_stretch_with_the_size() {
    let mut object = named(&level(ROOM), "Room").1.clone();
    let mut block = *object.as_block().unwrap();
    block.shape = crate::level::Shape::Prism;
    block.purpose = Purpose::Solid;
    object.set_block(block);
    block.size.x = 2.0;
    object.set_block(block);
    let mut level = Level::default();
    level.add(object);
    assert_volume(&level, 2.0 * 3.0 * 6.0);
}

#[test]
fn a_wall_takes_five_hundred_windows() {
    let mut text = String::from("[[block]]\nsize = [1001, 3, 0.5]\nat = [499, 0, 0]\n");
    for window in 0..500 {
        text += &format!(
            "[[block]]\nsize = [1, 1, 0.5]\nat = [{}, 1, 0]\ncut = true\n",
            2 * window
        );
    }
    assert_volume(&level(&text), (3003.0 - 500.0) * 0.5);
}
