//! The JSON for a game's AI.

use parapet_runtime::level::Level;
use serde_json::{Value, json};

/// In a row, facing +Z: 20 m of half cover that crosses tiles, a short gap, full cover, a long gap,
/// and half cover.
const ROW: &str = "block = [{ size = [80, 1, 20], at = [0, -1, 0] },
    { size = [20, 1.2, 1], at = [-10, 0, -0.5] },
    { size = [3, 2, 1], at = [3, 0, -0.5] }, { size = [2, 1.2, 1], at = [9.5, 0, -0.5] },
    { size = [2, 1.2, 1], at = [30, 0, 0], tags = ['NoCover', 'NoClimb'] }]";

fn exported(text: &str) -> Value {
    let level = Level::from_toml("", text).unwrap();
    serde_json::from_str(&crate::exported(&level, &Default::default())).unwrap()
}

/// The items of a list that have a normal, from left to right.
fn facing(list: &Value, normal: [f64; 3]) -> Vec<&Value> {
    let mut found: Vec<&Value> = list.as_array().unwrap().iter().collect();
    found.retain(|item| item["normal"] == json!(normal));
    let left_end = |item: &Value| item["from"][0].as_f64().unwrap_or_default();
    found.sort_by(|a, b| left_end(a).total_cmp(&left_end(b)));
    found
}

/// A cover segment without its id and its ends.
fn measurements(segment: &Value) -> Value {
    let keys = ["class", "from", "to", "height", "stance", "crouched"];
    json!(keys.map(|key| &segment[key]))
}

#[test]
fn each_wall_is_one_segment_with_its_height_stance_edges_and_links() {
    let json = exported(ROW);
    let [long, tall, last] = facing(&json["cover"], [0.0, 0.0, 1.0])[..] else {
        panic!("{}", json["cover"])
    };
    assert_eq!(
        measurements(long),
        json!([
            "half",
            [-20.0, 0.0, 0.0],
            [0.0, 0.0, 0.0],
            1.2,
            [-10.0, 0.0, 0.37],
            true
        ])
    );
    assert_eq!(
        measurements(tall),
        json!([
            "full",
            [1.5, 0.0, 0.0],
            [4.5, 0.0, 0.0],
            2.0,
            [3.0, 0.0, 0.37],
            false
        ])
    );
    assert_eq!(
        long["right"]["gap"],
        json!({"to": tall["id"], "move": "spin"})
    );
    assert_eq!(
        tall["right"]["gap"],
        json!({"to": last["id"], "move": "sprint"})
    );
    assert_eq!(last["right"]["peek"], true);
    assert_eq!(last["right"]["gap"], Value::Null);
    let round = &json["cover"][last["right"]["corner"].as_u64().unwrap() as usize];
    assert_eq!(round["normal"], json!([1.0, 0.0, 0.0]));
    assert_eq!(round["from"], last["to"]);
    assert_eq!(json["version"], 1);
    assert_eq!(json["cover"].as_array().unwrap().len(), 12);
}

#[test]
fn an_inside_corner_and_a_change_of_height_are_no_edges() {
    let json = exported(
        "block = [{ size = [20, 1, 20], at = [0, -1, 0] },
        { size = [3, 1.2, 1], at = [-1.5, 0, -0.5] },
        { size = [3, 2, 1], at = [1.5, 0, -0.5] }, { size = [1, 2, 4], at = [3.5, 0, 1] }]",
    );
    let [half, full, _] = facing(&json["cover"], [0.0, 0.0, 1.0])[..] else {
        panic!("{}", json["cover"])
    };
    assert_eq!(half["right"]["peek"], false);
    assert_eq!(half["right"]["next"], full["id"]);
    assert_eq!(full["right"]["peek"], false);
    assert_eq!(
        json["cover"][full["right"]["next"].as_u64().unwrap() as usize]["normal"],
        json!([-1.0, 0.0, 0.0])
    );
}

#[test]
fn runs_and_ledges_are_whole_too() {
    let json = exported(ROW);
    let [run] = facing(&json["wall_run"], [0.0, 0.0, 1.0])[..] else {
        panic!("{}", json["wall_run"])
    };
    assert_eq!(run["top"], json!([[1.5, 2.0, 0.0], [4.5, 2.0, 0.0]]));
    assert!((run["bottom"][0][1].as_f64().unwrap() - 1.1).abs() < 0.01);
    let lips = facing(&json["ledges"], [0.0, 0.0, 1.0])
        .into_iter()
        .filter(|it| it["from"][2] == 0.0);
    assert_eq!(
        Vec::from_iter(lips.map(|it| it["to"].clone())),
        [[0.0, 1.2, 0.0], [4.5, 2.0, 0.0], [10.5, 1.2, 0.0]].map(|it| json!(it))
    );
}

#[test]
fn keys_and_lines_are_laid_out_as_they_were_released() {
    let level = crate::blocks("{ size = [4, 2, 0.2] }");
    let text = crate::exported(&level, &Default::default());
    let lines: Vec<&str> = text.lines().collect();
    let body = r#""body": {"radius":0.35,"height":1.8,"crouch_height":1.0},"#;
    assert_eq!(lines[..3], [r#"{"version": 1,"#, body, r#""cover": ["#]);
    assert!(
        text.contains("\n],\n\"wall_run\": [\n{\"bottom\":[["),
        "{text}"
    );
    assert!(text.ends_with("\n]}\n"), "{text}");

    let segment: Value = serde_json::from_str(lines[3].trim_end_matches(',')).unwrap();
    let keys = |item: &Value| Vec::from_iter(item.as_object().unwrap().keys().cloned()).join(" ");
    assert_eq!(
        keys(&segment),
        "id class from to normal height stance crouched left right"
    );
    assert_eq!(keys(&segment["left"]), "peek stance next corner gap");
}
