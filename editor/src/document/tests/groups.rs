//! Groups within groups.

use parapet_runtime::level::limits::GROUP_DEPTH;

use super::*;

const HOUSE: &str = r#"block = [
    { name = "Stove", size = [1, 1, 1], group = ["House", "Kitchen"] },
    { name = "Sink", size = [1, 1, 1], group = ["House", "Kitchen"] },
    { name = "Bed", size = [1, 1, 1], group = "House" },
    { name = "Grill", size = [1, 1, 1], group = "Kitchen" },
    { name = "Tree", size = [1, 1, 1] },
]"#;

/// Each object's groups, joined by `>`.
fn paths(document: &Document) -> Vec<String> {
    let objects = document.level().objects.values();
    let paths = objects.map(|object| Vec::from_iter(object.group_path()).join(">"));
    paths.collect()
}

fn selected_names(document: &Document) -> Vec<&str> {
    let targets = document.selection().iter();
    targets.map(|it| it.name(document.level())).collect()
}

fn click(document: &mut Document, name: &str) {
    document.select(document.picked_with(find(document.level(), name)));
}

/// Its first click counts as one of its own.
fn double_click(document: &mut Document, name: &str) {
    click(document, name);
    document.select(document.picked_within(find(document.level(), name)));
}

#[test]
fn double_clicks_go_down_one_level_at_a_time_and_the_parent_goes_up() {
    let mut document = document_of(HOUSE);
    click(&mut document, "Stove");
    assert_eq!(selected_names(&document), ["Stove", "Sink", "Bed"]);
    double_click(&mut document, "Stove");
    assert_eq!(selected_names(&document), ["Stove", "Sink"]);
    double_click(&mut document, "Stove");
    assert_eq!(selected_names(&document), ["Stove"]);
    click(&mut document, "Sink");
    assert_eq!(selected_names(&document), ["Sink"]);

    for expected in [2, 3, 3] {
        document.select(document.selection_parents());
        assert_eq!(document.selection().len(), expected);
    }
}

#[test]
fn grouping_wraps_and_ungrouping_takes_off_one_level_without_merging_namesakes() {
    let mut document = document_of(HOUSE);
    let before = paths(&document);
    select_all_of(&mut document, &["Stove", "Sink", "Bed", "Tree"]);
    document.group();
    let wrapped = paths(&document);
    assert_eq!(wrapped[0], "Group 1>House>Kitchen");
    assert_eq!(wrapped[2..], ["Group 1>House", "Kitchen", "Group 1"]);
    document.ungroup();
    assert_eq!(paths(&document), before);
    document.ungroup();
    let freed = ["Kitchen 2", "Kitchen 2", "", "Kitchen", ""];
    assert_eq!(paths(&document), freed);
}

#[test]
fn a_part_of_a_group_is_grouped_and_ungrouped_within_it() {
    let mut document = document_of(HOUSE);
    select_all_of(&mut document, &["Sink", "Bed"]);
    document.group();
    let expected = ["House>Kitchen", "House>Group 1", "House>Group 1"];
    assert_eq!(paths(&document)[..3], expected);
    select(&mut document, "Bed");
    document.ungroup();
    assert_eq!(paths(&document)[1..3], ["House>Group 1", "House"]);
}

#[test]
fn copies_get_groups_of_their_own_and_a_duplicate_stays_where_its_original_is() {
    let mut document = document_of(HOUSE);
    click(&mut document, "Bed");
    document.duplicate(Vec3::X);
    let whole = ["House 2>Kitchen", "House 2>Kitchen", "House 2"];
    assert_eq!(paths(&document)[5..], whole);

    select_all_of(&mut document, &["Stove", "Sink"]);
    let copied = document.copied();
    document.duplicate(Vec3::X);
    assert_eq!(paths(&document)[8..], ["House>Kitchen 2"; 2]);
    document.apply("pasting", |edit| edit.paste(&copied));
    assert_eq!(paths(&document)[10..], ["Kitchen 3"; 2]);
}

#[test]
fn renaming_reaches_one_group_and_refuses_a_siblings_name() {
    let mut document = document_of(HOUSE);
    assert!(
        document
            .check_group_name(&["House".into()], "Kitchen")
            .is_err()
    );
    document.preview_group_name(&["House".into(), "Kitchen".into()], "Gal");
    document.preview_group_name(&["House".into(), "Gal".into()], "Galley");
    let renamed = ["House>Galley", "House>Galley", "House", "Kitchen", ""];
    assert_eq!(paths(&document), renamed);
    document.undo();
    assert_eq!(paths(&document)[0], "House>Kitchen");
}

#[test]
fn groups_nest_no_deeper_than_a_file_may_have_them() {
    let mut document = document_of(HOUSE);
    let tree = select(&mut document, "Tree");
    for _ in 0..GROUP_DEPTH {
        document.group();
    }
    assert_eq!(document.refusal, None);
    document.group();
    assert!(document.refusal.is_some());
    let depth = document.level().objects[&tree.object].group_path().count();
    assert_eq!(depth, GROUP_DEPTH);
}

#[test]
fn things_are_moved_into_a_group_and_out_but_a_group_never_into_itself() {
    let mut document = document_of(HOUSE);
    let before = paths(&document);
    let kitchen = ["House".to_owned(), "Kitchen".to_owned()];
    click(&mut document, "Bed");
    document.move_into_group(&kitchen, None);
    assert_eq!(paths(&document), before);

    select(&mut document, "Tree");
    document.move_into_group(&kitchen, None);
    assert_eq!(paths(&document)[4], "House>Kitchen");
    document.move_into_group(&[], None);
    assert_eq!(paths(&document), before);

    click(&mut document, "Grill");
    document.move_into_group(&kitchen[..1], None);
    assert_eq!(paths(&document)[3], "House>Kitchen 2");
}

#[test]
fn the_last_object_in_a_group_can_be_taken_out_of_it() {
    let mut document = document_of(HOUSE);
    let grill = select(&mut document, "Grill");
    document.move_into_group(&[], Some(grill.object));
    assert_eq!(paths(&document)[3], "");
}
