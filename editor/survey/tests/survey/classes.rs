//! The tints and totals of each class, and what is derived from the classes' declarations.

use std::collections::BTreeSet;

use glam::Vec3;
use parapet_runtime::level::{Level, Tag};
use parapet_survey::{Class, Overlay, Totals};
use proptest::prelude::*;

use crate::scenes::{Classes, random_level, settled_points};
use crate::{blocks, seeded_cases, survey};

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn what_is_drawn_is_what_the_rules_say(seed: u64) {
        let survey = survey(&random_level(seed));
        for (hit, said) in settled_points(&survey, seed) {
            let drawn = Classes::drawn(&survey, &hit);
            let reasons = || survey.rules().assess(&hit).reasons();
            prop_assert_eq!(drawn, said, "at {}: {:?}", hit.point, reasons());
        }
    }
}

fn totals_of_two_boxes() -> Totals {
    let level = blocks("{ size = [10, 3, 4], yaw = 30 }, { size = [2, 1.2, 1], at = [20, 0, 0] }");
    survey(&level).totals()
}

#[test]
fn totals_are_the_lengths_and_areas_of_a_plain_box() {
    let totals = totals_of_two_boxes();
    for (class, expected) in [
        (Class::FullCover, 28.0),
        (Class::HalfCover, 6.0),
        (Class::LowCover, 0.0),
        (Class::WallRun, 28.0 * 1.9),
        (Class::Ledge, 34.0),
    ] {
        assert!((totals[class] - expected).abs() < 0.1, "{totals:?}");
    }
}

#[test]
fn totals_are_written_as_they_were_released() {
    let totals = totals_of_two_boxes();
    assert_eq!(
        serde_json::to_string(&totals.to_json(f64::round)).unwrap(),
        r#"{"cover_m":{"full":28.0,"half":6.0,"low":0.0},"wall_run_m2":53.0,"ledge_m":34.0}"#
    );
    assert_eq!(
        totals.summary(),
        "Cover 28 m full, 6 m half  ·  Runnable 53 m²  ·  Ledges 34 m"
    );
}

#[test]
fn overlays_are_saved_under_their_released_names() {
    let saved = r#"["cover","wall-run","ledge","grapple"]"#;
    let overlays: Vec<Overlay> = serde_json::from_str(saved).unwrap();
    assert_eq!(overlays, Overlay::ALL[..4]);
    assert_eq!(serde_json::to_string(&overlays).unwrap(), saved);
    assert!(serde_json::from_str::<Overlay>(r#""wall_run""#).is_err());
}

#[test]
fn no_two_classes_have_one_name_or_one_colour() {
    let specs = Class::ALL.map(Class::spec);
    assert_eq!(BTreeSet::from(specs.map(|it| it.name)).len(), Class::COUNT);
    for colour_blind in [false, true] {
        let colors = specs.map(|it| it.look.color(colour_blind));
        assert_eq!(BTreeSet::from(colors).len(), Class::COUNT);
    }
}

#[test]
fn each_overlay_explains_a_point_by_the_class_that_is_drawn_there() {
    let survey = survey(&blocks("{ size = [6, 3, 1] }"));
    let hit = survey
        .surface_at(Vec3::new(0.0, 1.4, 0.5), Vec3::Z)
        .unwrap();
    let assessment = survey.rules().assess(&hit);
    let mut sentences = Vec::new();
    for overlay in Overlay::ALL {
        if let Some(explain) = overlay.spec().explain {
            let explanation = explain(&assessment);
            assert_eq!(explanation.class.ok(), survey.read(&hit).class_in(overlay));
            sentences.push(explanation.sentence);
        }
    }
    assert_eq!(sentences, assessment.reasons());
}

#[test]
fn a_class_that_a_tag_gives_is_read_back_on_any_face() {
    let survey = survey(&blocks("{ size = [2, 1, 2], tags = ['Grapple'] }"));
    let holds_hook = |top: Vec3| {
        let hit = survey.surface_at(top, Vec3::Y).unwrap();
        survey.read(&hit).has(Class::Grapple)
    };
    assert!(holds_hook(Vec3::new(0.3, 1.0, 0.1)));
    assert!(!holds_hook(Vec3::new(3.0, 0.0, 0.0)));
}

#[test]
fn a_face_that_is_modelled_twice_is_tinted_once() {
    let area = |text: &str| survey(&blocks(text)).totals()[Class::WallRun];
    let once = area("{ size = [6, 3, 1] }");
    let twice = area("{ size = [6, 3, 1] }, { size = [3, 3, 1], at = [1, 0, 0] }");
    assert!((twice - once).abs() < 0.01);
}

/// For each wall-run tint of a level, whether it is barred.
fn barred_runs(level: &Level) -> Vec<bool> {
    let survey = survey(level);
    let runs = survey.tints().filter(|tint| tint.class == Class::WallRun);
    runs.map(|tint| tint.barred).collect()
}

#[test]
fn what_a_tag_rules_out_is_hatched_but_an_opt_in_level_is_not() {
    let hatched = barred_runs(&blocks("{ size = [6, 3, 1], tags = ['NoWallRun'] }"));
    assert!(!hatched.is_empty() && hatched.iter().all(|barred| *barred));

    let mut level = blocks("{ size = [6, 3, 1] }");
    level.wall_run_opt_in = true;
    assert!(barred_runs(&level).is_empty());
    for object in level.objects.values_mut() {
        object.surface.tags.set(Tag::WallRunnable, true);
    }
    assert!(barred_runs(&level).contains(&false));
}

#[test]
fn the_sample_shows_every_class() {
    let survey = survey(&Level::sample().unwrap());
    for class in Class::ALL {
        let is_shown = survey.tints().any(|it| it.class == class && !it.barred);
        assert!(is_shown, "{class:?}");
    }
    assert!(survey.tints().any(|tint| tint.barred));
}
