//! What threats see.

use glam::Vec3;
use parapet_survey::{FAR_FROM_COVER, Shade};

use crate::routes::{block, graph, level};

/// The shades on the +Z side of a wall of half cover.
struct Shades {
    cover: Shade,
    floor_nearby: Shade,
    floor_far_off: Shade,
}

fn shades_with_threat_at(threat: [f32; 3]) -> Shades {
    let level = level(&[
        block([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0], ""),
        block([-3.0, 0.0, -0.5], [3.0, 1.15, 0.0], ""),
        format!("[[marker]]\nkind = 'threat'\nat = {threat:?}"),
    ]);
    let survey = crate::survey(&level);
    let graph = graph(survey.rules().world, survey.rules().profile);
    let vertices = survey.exposure(&level, &graph).vertices;
    Shades {
        cover: nearest_shade(&vertices, Vec3::new(0.0, 1.1, 0.05)),
        floor_nearby: nearest_shade(&vertices, Vec3::Z * 3.0),
        floor_far_off: nearest_shade(&vertices, Vec3::Z * 18.0),
    }
}

fn nearest_shade(vertices: &[(Vec3, Shade)], point: Vec3) -> Shade {
    let nearest = vertices
        .iter()
        .min_by(|(a, _), (b, _)| a.distance(point).total_cmp(&b.distance(point)));
    nearest.unwrap().1
}

#[test]
fn cover_hides_from_a_threat_before_it_and_not_from_one_behind_or_above() {
    let before = shades_with_threat_at([0.0, 0.0, -10.0]);
    assert_eq!(before.cover, Shade::Cover(0.0));
    let Shade::Floor {
        seen: 1.0,
        to_cover,
    } = before.floor_nearby
    else {
        panic!("{:?}", before.floor_nearby)
    };
    assert!((to_cover - 2.65).abs() < 0.4);
    assert_eq!(
        before.floor_far_off,
        Shade::Floor {
            seen: 1.0,
            to_cover: FAR_FROM_COVER
        }
    );

    for behind_or_above in [[0.0, 0.0, 10.0], [0.0, 12.0, -5.0]] {
        assert_eq!(
            shades_with_threat_at(behind_or_above).cover,
            Shade::Cover(1.0)
        );
    }
}
