//! The sample, broken in each way that a check looks for.

use std::collections::BTreeSet;
use std::path::Path;

use glam::Vec3;
use parapet_runtime::level::{Block, Level, Model, Motion, Object, Shape};
use parapet_survey::ProgressMonitor;
use parapet_survey::problems::{self, Problem, Severity, Topic, likely_units};
use rayon::prelude::*;

use crate::routes::block;
use crate::survey;

pub fn problems(level: &Level) -> Vec<Problem> {
    let survey = survey(level);
    let monitor = ProgressMonitor::default();
    let reach = survey.reach(level, &monitor);
    problems::find(level, &survey, reach.as_ref(), &monitor)
}

/// The sample with its lift at rest, and more objects. The first of those is called "Broken".
fn broken(more: &str) -> Level {
    let mut level = Level::sample().unwrap();
    for object in level.objects.values_mut() {
        object.motion = Motion::Fixed;
    }
    let added = Level::read("a.level.toml", more).unwrap().level;
    for (index, mut object) in added.objects.into_values().enumerate() {
        if index == 0 {
            object.name = "Broken".into();
        }
        level.add(object);
    }
    level.rebuild_blocks().unwrap();
    level
}

/// The problem that a check finds with the object that is called "Broken".
fn problem_of_broken(level: &Level, check: &str) -> Option<Problem> {
    let mut found = problems(level).into_iter();
    found.find(|it| it.check.name == check && level.objects[&it.object].name == "Broken")
}

fn assert_found_mended_and_dismissed(
    level: &Level,
    check: &str,
    severity: Severity,
    folder: &Path,
) {
    let Some(problem) = problem_of_broken(level, check) else {
        panic!("no {check}: {:#?}", problems(level));
    };
    assert_eq!(problem.severity, severity, "{check}");
    assert!(!problem.dismissed, "{check}");
    assert!(problems::checks().any(|listed| listed == problem.check));

    if let Some(fix) = problem.fix {
        let mut mended = level.clone();
        mended.objects.insert(problem.object, fix.object);
        mended.rebuild_blocks().unwrap();
        assert_eq!(problem_of_broken(&mended, check), None);
    }

    let mut dismissed = level.clone();
    let object = dismissed.objects.get_mut(&problem.object).unwrap();
    object.dismissed.insert(problem.key);
    let path = folder.join("a.level.toml");
    let text = dismissed.to_toml(&path).unwrap();
    let saved = Level::read(path.to_str().unwrap(), &text).unwrap().level;
    assert!(
        problem_of_broken(&saved, check).unwrap().dismissed,
        "{check}"
    );
}

fn marker(kind: &str, at: [f32; 3]) -> String {
    format!("[[marker]]\nkind = '{kind}'\nat = {at:?}\n")
}

#[test]
fn the_sample_has_nothing_worse_than_hints() {
    let found = problems(&Level::sample().unwrap());
    assert!(
        found
            .iter()
            .all(|problem| problem.severity == Severity::Hint),
        "{found:#?}"
    );
}

#[test]
fn each_fault_is_found_mended_by_its_fix_and_stays_dismissed() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("centimetres.glb");
    let huge = Level::from_toml("", &block([0.0; 3], [100.0, 180.0, 100.0], "")).unwrap();
    std::fs::write(&model, huge.to_glb(&model).unwrap()).unwrap();
    let barrier = |length: f32, height: f32, more: &str| {
        block([0.0, 0.0, 11.5], [length, height, 12.0], more)
    };
    let faults = [
        ("borderline-height", Severity::Hint, barrier(3.0, 0.93, "")),
        ("borderline-height", Severity::Hint, barrier(3.0, 1.66, "")),
        ("misread-height", Severity::Hint, barrier(3.0, 1.45, "")),
        ("short-wall", Severity::Hint, barrier(1.85, 3.0, "")),
        (
            "wide-gap",
            Severity::Warning,
            block([-3.0, -1.0, 45.0], [3.0, 0.0, 51.0], "")
                + &block([-2.0, -0.5, 14.0], [2.0, 0.0, 19.2], ""),
        ),
        (
            "idle-tag",
            Severity::Warning,
            barrier(3.0, 1.15, "preset = 'runnable'"),
        ),
        (
            "spawn-in-wall",
            Severity::Error,
            marker("checkpoint", [-13.0, 0.0, 3.0]),
        ),
        (
            "spawn-over-void",
            Severity::Error,
            marker("checkpoint", [0.0, 0.0, 17.0]),
        ),
        (
            "not-reached",
            Severity::Error,
            marker("finish", [0.0, 30.0, 0.0]) + &block([-2.0, 29.0, -2.0], [2.0, 30.0, 2.0], ""),
        ),
        (
            "shortcut",
            Severity::Warning,
            marker("checkpoint", [0.0, 0.0, -8.0]) + &marker("finish", [10.0, 0.0, 11.0]),
        ),
        (
            "trap",
            Severity::Warning,
            block([-4.0, -13.0, 14.0], [4.0, -12.0, 26.0], ""),
        ),
        (
            "cut-away",
            Severity::Warning,
            barrier(3.0, 1.15, "") + &barrier(3.0, 2.0, "cut = true"),
        ),
        (
            "missing-import",
            Severity::Error,
            "[[import]]\nfile = 'gone.glb'".into(),
        ),
        (
            "suspicious-scale",
            Severity::Warning,
            format!("[[import]]\nfile = {model:?}\nat = [20, 0, 0]"),
        ),
    ];
    faults.into_par_iter().for_each(|(check, severity, more)| {
        assert_found_mended_and_dismissed(&broken(&more), check, severity, folder.path());
    });
}

#[test]
fn each_check_has_a_name_of_its_own_and_says_whether_it_is_about_limits() {
    let names: BTreeSet<&str> = problems::checks().map(|check| check.name).collect();
    assert_eq!(names.len(), problems::checks().count());
    let of_limits = problems::checks().filter(|check| check.topic == Topic::Limits);
    assert_eq!(
        Vec::from_iter(of_limits.map(|check| check.name)),
        [
            "borderline-height",
            "misread-height",
            "short-wall",
            "unwalkable-stairs",
            "wide-gap"
        ]
    );
}

/// The names of the checks that fail on a level of a start and these objects.
fn checks(blocks: &[String]) -> Vec<&'static str> {
    let level =
        Level::from_toml("", &(marker("start", [0.0, 0.0, 8.0]) + &blocks.concat())).unwrap();
    problems(&level)
        .iter()
        .map(|problem| problem.check.name)
        .collect()
}

#[test]
fn a_gate_counts_by_its_own_box_and_a_start_on_a_lift_is_searched_from() {
    let floor = block([-3.0, -1.0, -3.0], [3.0, 0.0, 10.0], "");
    let finish = |at: [f32; 3], more: &str| checks(&[floor.clone(), marker("finish", at) + more]);
    assert_eq!(finish([20.0, -15.0, 0.0], "size = [44, 30, 1]"), [""; 0]);
    assert_eq!(
        finish([45.0, 0.0, -45.0], "size = [200, 3, 1]\nyaw = -45"),
        ["not-reached"]
    );
    let lift = block(
        [-1.0, 0.0, 7.0],
        [1.0, 0.2, 9.0],
        "moves = { by = [0, 3, 0], seconds = 2, wait = 2 }",
    );
    assert_eq!(
        checks(&[floor, lift, marker("finish", [0.0, 40.0, 0.0])]),
        ["not-reached"]
    );
    assert_eq!(
        checks(&[marker("finish", [0.0; 3])]),
        ["spawn-over-void", "not-checked"]
    );
}

#[test]
fn the_ground_under_a_course_is_a_trap_and_a_way_past_several_checkpoints_is_a_shortcut() {
    let ground = block([-15.0, -21.0, -15.0], [15.0, -20.0, 15.0], "");
    let tower = block([-3.0, -20.0, 0.0], [3.0, 0.0, 10.0], "tags = ['NoWallRun']");
    assert_eq!(
        checks(&[ground, tower, marker("finish", [0.0, 0.0, 2.0])]),
        ["trap"]
    );
    let far = (1..=4).map(|order| {
        marker("checkpoint", [order as f32 * 4.0, 0.0, -40.0]) + &format!("order = {order}\n")
    });
    let field = [
        block([-20.0, -1.0, -50.0], [20.0, 0.0, 10.0], ""),
        marker("finish", [-6.0, 0.0, 8.0]),
    ];
    assert!(checks(&[&field[..], &Vec::from_iter(far)].concat()).contains(&"shortcut"));
}

#[test]
fn a_trap_on_top_of_a_room_is_called_its_roof() {
    let text = "version = 2
        marker = [{ kind = 'start', at = [0, 20, 8] }]
        block = [
            { size = [20, 1, 20], at = [0, 19, 14], tags = ['NoWallRun'] },
            { size = [10, 3, 10], at = [0, 0, -2], walls = 0.3 },
        ]";
    let found = problems(&Level::from_toml("", text).unwrap());
    let trap = found.iter().find(|it| it.check.name == "trap").unwrap();
    assert!(trap.reason.contains("m² of roof"), "{}", trap.reason);
}

#[test]
fn a_tall_model_is_in_metres_if_it_has_parts_of_a_persons_size() {
    let is_suspicious = |sizes: &[[f32; 3]]| {
        let mut model = Model::default();
        for size in sizes {
            let block = Object::block("", Block::new(Shape::Box, Vec3::from(*size)));
            model.nodes.extend(block.model().nodes.iter().cloned());
        }
        let import = Object::import("a.glb", model.into());
        !likely_units(&import, sizes[0].into()).is_empty()
    };
    assert!(
        !is_suspicious(&[[10.0, 110.0, 10.0], [1.0; 3]]),
        "a tower and a crate"
    );
    assert!(
        is_suspicious(&[[50.0, 110.0, 50.0], [40.0; 3]]),
        "furniture in centimetres"
    );
    assert!(
        is_suspicious(&[[500.0, 260.0, 500.0], [2.0; 3]]),
        "a room with a door knob"
    );
}
