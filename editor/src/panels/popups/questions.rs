//! What the editor asks before it goes on: unsaved changes, a file changed meanwhile, recovered work.

use bevy_egui::egui::{self, Context, Key};

use crate::dialogs::Purpose;
use crate::document::Opening;
use crate::model::{Leaving, Model};

/// Returns the index of the answer. Enter gives the first and Esc the last, so neither may lose anything.
fn choose(context: &Context, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    let modal = egui::Modal::new("question".into()).show(context, |ui| {
        ui.set_max_width(460.0);
        ui.heading(title);
        ui.label(text);
        ui.add_space(6.0);
        let clicked = |ui: &mut egui::Ui, index: usize| {
            ui.add(egui::Button::new(answers[index]).selected(index == 0))
                .clicked()
        };
        let chosen = ui
            .horizontal(|ui| (0..answers.len()).filter(|index| clicked(ui, *index)).min())
            .inner;
        // The Enter that led to the question is not its answer.
        chosen.or((!ui.is_sizing_pass()
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter)))
        .then_some(0))
    });
    modal
        .inner
        .or(modal.should_close().then_some(answers.len() - 1))
}

pub(super) fn ask(context: &Context, model: &mut Model) {
    let is_busy = model.dialogs.is_waiting()
        || model.dialogs.typing.is_some()
        || model.session.error.is_some();
    let loses_profile = matches!(model.session.leaving, Some(Leaving::Quit))
        && model.document.has_unsaved_profile();
    if model.session.leaving.is_some() {
        model.document.look_for_file();
    }
    if loses_profile && !is_busy {
        match choose(
            context,
            "Save the changes to the profile?",
            "A profile is a file of its own.",
            &["Save as…", "Discard them", "Cancel"],
        ) {
            Some(0) => model.dialogs.ask(Purpose::SaveProfile),
            Some(1) => model.document.name_profile("unsaved".as_ref()),
            Some(_) => model.session.leaving = None,
            None => {}
        }
    } else if model.session.leaving.is_some()
        && !model.document.has_unsaved_changes()
        && !loses_profile
    {
        model.leave();
    } else if is_busy || model.loading.progress().is_some() || model.loading.error.is_some() {
    } else if model.session.conflict {
        settle_conflict(context, model);
    } else if model.session.leaving.is_some() {
        let title = format!("Save the changes to {}?", model.document.name);
        let text = if model.document.is_file_gone() {
            "Its file has been deleted or moved, so the whole level is lost if you don't."
        } else {
            "They are lost if you don't."
        };
        match choose(context, &title, text, &["Save", "Discard them", "Cancel"]) {
            Some(0) => model.save(),
            Some(1) => model.leave(),
            Some(_) => model.session.leaving = None,
            None => {}
        }
    } else {
        offer_recovery(context, model);
    }
}

fn settle_conflict(context: &Context, model: &mut Model) {
    let title = format!("{} has changed on disk", model.document.name);
    let text = "Something else has written to it since you opened or saved it.";
    let answer = choose(
        context,
        &title,
        text,
        &["Save mine as…", "Replace it with mine", "Cancel"],
    );
    model.session.conflict = answer.is_none();
    match (answer, model.document.path().map(std::path::Path::to_owned)) {
        (Some(0), _) => model.dialogs.ask(Purpose::SaveLevel),
        (Some(1), Some(path)) => model.save_as(&path),
        _ => {}
    }
}

fn offer_recovery(context: &Context, model: &mut Model) {
    let Some(slot) = model.recovery.found.last() else {
        return;
    };
    let age = match slot.age() / 60 {
        0..2 => "a moment".into(),
        minutes @ 2..120 => format!("{minutes} minutes"),
        minutes @ 120..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    };
    let text = format!(
        "Parapet ended with unsaved changes to it or its profile. The last was made {age} ago."
    );
    let answer = choose(
        context,
        &format!("Recover {}?", slot.name()),
        &text,
        &["Recover", "Discard the changes", "Ask next time"],
    );
    match answer.and_then(|answer| Some((answer, model.recovery.found.pop()?))) {
        Some((0, slot)) => {
            model.recovery.found.clear();
            model.session.leaving = Some(Leaving::Open(Opening::Recovered(slot)));
        }
        Some((1, slot)) => slot.discard(),
        _ => {}
    }
}
