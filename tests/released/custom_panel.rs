//! The editor with one more panel, which lists the hazards and can take them all out.

use parapet_editor::runtime::level::{Kind, Marker, Object, Preset};
use parapet_editor::{Editor, PanelContext, egui};

fn is_hazard(object: &Object) -> bool {
    object.surface.preset == Some(Preset::Hazard) || matches!(object.kind(), Kind::Marker(Marker::Hazard { .. }))
}

fn hazards(ui: &mut egui::Ui, editor: &mut PanelContext) {
    let found = editor.level().objects.iter().filter(|(_, object)| is_hazard(object));
    for (id, name) in found.map(|(id, object)| (*id, object.name.clone())).collect::<Vec<_>>() {
        if ui.selectable_label(editor.selection().contains(&id), name).clicked() {
            editor.select([id]);
        }
    }
    if ui.button("Remove all hazards").clicked() {
        editor.edit("removing the hazards", |level| level.objects.retain(|_, object| !is_hazard(object)));
    }
}

fn main() -> std::process::ExitCode {
    Editor::new().panel("Hazards", hazards).run()
}
