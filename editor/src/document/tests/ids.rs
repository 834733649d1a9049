//! No id is given out twice, and none is used up by what never became an edit.

use parapet_runtime::level::Marker;

use super::*;

const PAIR: &str = "marker = [{ kind = 'start' }, { kind = 'threat' }]";

/// Previews a new marker, and returns the id of what is selected then.
fn preview_marker(document: &mut Document, x: f32) -> u32 {
    let mut object = Object::marker("New", Marker::Threat);
    object.placement.at.x = x;
    document.preview("drawing", |edit| edit.insert_selected(object));
    document.selected().unwrap().object.number()
}

#[test]
fn previews_refusals_and_cancelled_gestures_use_no_id_up() {
    let mut document = document_of(PAIR);
    let too_far = 1e9;
    for x in [1.0, 2.0, too_far, 3.0] {
        assert_eq!(preview_marker(&mut document, x), 3);
    }
    document.cancel();
    let text = document.level().to_toml("a.toml".as_ref()).unwrap();
    assert!(!text.contains("next_id"));

    preview_marker(&mut document, 1.0);
    preview_marker(&mut document, too_far);
    document.undo();
    assert_eq!(preview_marker(&mut document, 1.0), 4);
}

#[test]
fn an_id_stays_used_through_deleting_undoing_pasting_and_reopening() {
    let mut document = document_of(PAIR);
    select(&mut document, "Threat");
    let cut = document.copied();
    document.delete();
    document.apply("pasting", |edit| edit.paste(&cut));
    assert_eq!(document.selected().unwrap().object.number(), 3);
    document.undo();

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.level.toml");
    document.save_as(&path).unwrap();
    let mut reopened = document_of(&std::fs::read_to_string(path).unwrap());
    assert_eq!(preview_marker(&mut reopened, 0.0), 4);
}
