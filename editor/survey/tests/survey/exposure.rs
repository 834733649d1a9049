//! What threats see.

use glam::Vec3;
use parapet_survey::Shade;

use crate::routes::{block, graph, level};

#[test]
fn cover_hides_from_a_threat_before_it_and_not_from_one_behind_or_above() {
    let shades = |threat: [f32; 3]| {
        let blocks = [
            block([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0], ""),
            block([-3.0, 0.0, -0.5], [3.0, 1.15, 0.0], ""),
        ];
        let level = level(&[
            blocks.concat(),
            format!("[[marker]]\nkind = 'threat'\nat = {threat:?}"),
        ]);
        let survey = crate::survey(&level);
        let wash = survey
            .exposure(&level, &graph(survey.rules().world, survey.rules().profile))
            .vertices;
        let nearest = |point: Vec3| {
            wash.iter()
                .min_by(|a, b| a.0.distance(point).total_cmp(&b.0.distance(point)))
                .unwrap()
                .1
        };
        [Vec3::new(0.0, 1.1, 0.05), Vec3::Z * 3.0, Vec3::Z * 18.0].map(nearest)
    };
    let [cover, Shade::Floor(1.0, near), far] = shades([0.0, 0.0, -10.0]) else {
        panic!()
    };
    assert!(
        cover == Shade::Cover(0.0)
            && (near - 2.65).abs() < 0.4
            && far == Shade::Floor(1.0, parapet_survey::FAR_FROM_COVER)
    );
    assert_eq!(
        [shades([0.0, 0.0, 10.0])[0], shades([0.0, 12.0, -5.0])[0]],
        [Shade::Cover(1.0); 2]
    );
}
