//! What makes tints readable: their fading, their outlines, and the marks on cover.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::world::Bounds;
use parapet_survey::{Class, CoverOffer, ProgressMonitor, Survey, TintMesh};

use crate::routes::{block, level};
use crate::{blocks, survey};

const START: &str = "[[marker]]\nkind = 'start'\n";

/// A platform with the start on it and these blocks, surveyed and searched.
fn searched(more: &[String]) -> Survey {
    let platform = START.to_owned() + &block([-3.0, -1.0, -3.0], [3.0, 0.0, 3.0], "");
    let level = level(&[&[platform], more].concat());
    let mut survey = survey(&level);
    let monitor = ProgressMonitor::default();
    let reach = survey.reach(&level, &monitor).unwrap();
    survey.refade(reach.footholds(&survey, &monitor).unwrap().into());
    survey
}

/// A wall over nothing, to the right of the platform, that begins this far ahead.
fn wall_from(ahead: f32) -> String {
    let tags = "tags = ['NoClimb']";
    block([3.0, -2.0, -ahead - 20.0], [3.2, 30.0, -ahead], tags)
}

fn height_on_wall(survey: &Survey, ahead: f32, y: f32) -> f32 {
    survey.height_above_footholds(Vec3::new(3.0, y, -ahead), Vec3::NEG_X)
}

#[test]
fn a_wall_over_a_void_counts_from_the_platform_that_leads_to_it() {
    let survey = searched(&[wall_from(4.0)]);
    assert!((height_on_wall(&survey, 8.0, 2.0) - 2.0).abs() < 0.1);
    assert!(height_on_wall(&survey, 8.0, 25.0) >= TintMesh::OUT_OF_REACH);
}

#[test]
fn a_far_wall_is_out_of_reach_until_other_walls_lead_to_it() {
    let alone = searched(&[wall_from(70.0)]);
    assert_eq!(height_on_wall(&alone, 80.0, 2.0), TintMesh::OUT_OF_REACH);
    let chained = searched(&[4.0, 26.0, 48.0, 70.0].map(wall_from));
    assert!(height_on_wall(&chained, 80.0, 2.0) < 3.0);
}

/// Where along X the half cover that faces +Z has an upright outline, in whole decimetres.
fn outlined_ends(level: &Level) -> Vec<i32> {
    let mut ends = Vec::new();
    for (key, mesh) in survey(level).meshes() {
        for (index, position) in mesh.positions.iter().enumerate() {
            let is_half = mesh.facts[index][0] == Class::HalfCover.index() as f32;
            let margins = mesh.margins[index];
            if is_half && mesh.flares[index].y > 0.5 && margins.x.min(margins.y) < 0.02 {
                ends.push(((position.x + key.origin().x) * 10.0).round() as i32);
            }
        }
    }
    ends.sort_unstable();
    ends.dedup();
    ends
}

#[test]
fn a_patch_is_outlined_at_its_ends_and_not_where_blocks_or_tiles_meet() {
    let two_in_line = "{ size = [4, 1.15, 1], at = [3, 0, 3] }, \
        { size = [15, 1.15, 1], at = [12.5, 0, 3] }";
    assert_eq!(outlined_ends(&blocks(two_in_line)), [10, 200]);
    let with_a_pier = format!("{two_in_line}, {{ size = [2, 3, 1], at = [12, 0, 3] }}");
    assert_eq!(outlined_ends(&blocks(&with_a_pier)), [10, 110, 130, 200]);
}

/// What the faces toward +Z offer, from left to right, each with its place in whole metres.
fn offers(text: &str, region: Bounds) -> Vec<(i32, CoverOffer)> {
    let marks = survey(&blocks(text)).cover_marks(region);
    let in_front = marks.iter().filter(|mark| mark.out.z > 0.9);
    let mut offers: Vec<_> = in_front
        .map(|mark| (mark.at.x.round() as i32, mark.offer))
        .collect();
    offers.sort_by_key(|(x, offer)| (*x, *offer as u8));
    offers
}

#[test]
fn cover_is_marked_with_the_moves_that_it_offers() {
    use CoverOffer::{Corner, Gap, Peek, Vault};

    let text = "{ size = [4, 1.15, 0.3] }, { size = [2, 2.5, 2], at = [5, 0, -0.85] }";
    let around = |x: f32, half: f32| Bounds::around([Vec3::X * x]).grown(Vec3::splat(half));
    let barrier = [(-2, Peek), (0, Vault), (2, Peek), (2, Gap)];
    assert_eq!(offers(text, around(0.0, 3.0)), barrier);
    let far_end_of_block = [(6, Peek), (6, Corner)];
    assert_eq!(offers(text, around(7.0, 2.0)), far_end_of_block);
}
