//! What the editor asks before it goes on: unsaved changes, a file changed meanwhile, and
//! recovered work.

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, Key, Modifiers};

use crate::dialogs::{Dialogs, Purpose};
use crate::document::{Document, Loading, Opening, Recovery};
use crate::notices::Notices;
use crate::one_shot::{run, run_with};
use crate::widgets::theme::POPUP_WIDTH;
use crate::workflows::leaving::{Leaving, leave};
use crate::workflows::saving::{SaveConflict, save, save_as, settle_prefab};

/// Every question has these three answers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    /// Go on, and lose nothing. Enter gives this.
    Keep,
    /// Go on, and lose something. Only a click gives this.
    Discard,
    /// Esc gives this.
    Cancel,
}

struct Question<'a> {
    title: &'a str,
    text: &'a str,
    keep: &'a str,
    discard: &'a str,
    cancel: &'a str,
}

impl Question<'_> {
    fn ask(&self, context: &Context) -> Option<Answer> {
        let mut answer = None;
        let modal = egui::Modal::new("question".into()).show(context, |ui| {
            ui.set_max_width(POPUP_WIDTH);
            ui.heading(self.title);
            ui.label(self.text);
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                for (label, meaning) in [
                    (self.keep, Answer::Keep),
                    (self.discard, Answer::Discard),
                    (self.cancel, Answer::Cancel),
                ] {
                    let button = egui::Button::new(label).selected(meaning == Answer::Keep);
                    if ui.add(button).clicked() {
                        answer = Some(meaning);
                    }
                }
            });
            // The Enter that led to the question is not its answer.
            if !ui.is_sizing_pass()
                && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter))
            {
                answer.get_or_insert(Answer::Keep);
            }
        });
        if modal.should_close() {
            answer.get_or_insert(Answer::Cancel);
        }
        answer
    }
}

/// Asks the one question that is most pressing, or leaves the level if none is left.
pub(super) fn ask(context: &Context, world: &mut World) {
    let is_leaving = world.resource::<Leaving>().is_pending();
    if is_leaving {
        world.resource_mut::<Document>().look_for_file();
    }
    let document = world.resource::<Document>();
    // A profile with unsaved changes stays in use when another level opens.
    let is_quitting = matches!(world.resource::<Leaving>(), Leaving::Quit);
    let loses_profile = is_quitting && document.has_unsaved_profile();
    if is_leaving && !loses_profile && !document.has_unsaved_changes() {
        run(world, leave);
        return;
    }
    if is_other_popup_up(world) {
        return;
    }
    if loses_profile {
        run_with(world, ask_to_save_profile, context);
    } else if world.resource::<SaveConflict>().is_open {
        run_with(world, settle_conflict, context);
    } else if is_leaving {
        run_with(world, ask_to_save_level, context);
    } else {
        run_with(world, offer_recovery, context);
    }
}

fn is_other_popup_up(world: &World) -> bool {
    let loading = world.resource::<Loading>();
    world.resource::<Dialogs>().is_open()
        || world.resource::<Notices>().error.is_some()
        || loading.progress().is_some()
        || loading.error.is_some()
}

fn ask_to_save_profile(
    InRef(context): InRef<Context>,
    mut document: ResMut<Document>,
    mut dialogs: ResMut<Dialogs>,
    mut leaving: ResMut<Leaving>,
) {
    let question = Question {
        title: "Save the changes to the profile?",
        text: "A profile is a file of its own.",
        keep: "Save as…",
        discard: "Discard them",
        cancel: "Cancel",
    };
    match question.ask(context) {
        Some(Answer::Keep) => dialogs.ask(Purpose::SaveProfile),
        // With a name it counts as saved, so this is not asked again.
        Some(Answer::Discard) => document.name_profile("unsaved".as_ref()),
        Some(Answer::Cancel) => *leaving = Leaving::Staying,
        None => {}
    }
}

fn ask_to_save_level(
    InRef(context): InRef<Context>,
    mut commands: Commands,
    document: Res<Document>,
    mut leaving: ResMut<Leaving>,
) {
    let question = Question {
        title: &format!("Save the changes to {}?", document.name),
        text: if document.is_file_gone() {
            "Its file has been deleted or moved, so the whole level is lost if you don't."
        } else {
            "They are lost if you don't."
        },
        keep: "Save",
        discard: "Discard them",
        cancel: "Cancel",
    };
    match question.ask(context) {
        Some(Answer::Keep) => commands.run_system_cached(save),
        Some(Answer::Discard) => commands.run_system_cached(leave),
        Some(Answer::Cancel) => *leaving = Leaving::Staying,
        None => {}
    }
}

fn settle_conflict(
    InRef(context): InRef<Context>,
    mut commands: Commands,
    document: Res<Document>,
    mut dialogs: ResMut<Dialogs>,
    mut conflict: ResMut<SaveConflict>,
) {
    if let Some(prefab) = &conflict.prefab {
        let name = prefab.file.file_name().unwrap_or_default().display();
        let question = Question {
            title: &format!("The prefab {name} has changed on disk"),
            text: "You have edited it too. Only one version can be kept.",
            keep: "Keep mine",
            discard: "Take the file's",
            cancel: "Cancel",
        };
        if let Some(answer) = question.ask(context) {
            conflict.is_open = false;
            if let Some(prefab) = conflict.prefab.take().filter(|_| answer != Answer::Cancel) {
                commands.run_system_cached_with(settle_prefab, (prefab, answer == Answer::Keep));
            }
        }
        return;
    }
    let question = Question {
        title: &format!("{} has changed on disk", document.name),
        text: "Something else has written to it since you opened or saved it.",
        keep: "Save mine as…",
        discard: "Replace it with mine",
        cancel: "Cancel",
    };
    let Some(answer) = question.ask(context) else {
        return;
    };
    conflict.is_open = false;
    if answer == Answer::Keep {
        dialogs.ask(Purpose::SaveLevel);
    } else if answer == Answer::Discard
        && let Some(path) = document.path()
    {
        commands.run_system_cached_with(save_as, path.to_owned());
    }
}

fn offer_recovery(
    InRef(context): InRef<Context>,
    mut recovery: ResMut<Recovery>,
    mut leaving: ResMut<Leaving>,
) {
    let Some(slot) = recovery.found.pop() else {
        return;
    };
    let age = duration_in_words(slot.age());
    let question = Question {
        title: &format!("Recover {}?", slot.name()),
        text: &format!(
            "Parapet ended with unsaved changes to it or its profile. The last was made {age} ago."
        ),
        keep: "Recover",
        discard: "Discard the changes",
        cancel: "Ask next time",
    };
    match question.ask(context) {
        Some(Answer::Keep) => {
            // Only one level can be open, so the others wait for next time.
            recovery.found.clear();
            *leaving = Leaving::Open(Opening::Recovered(slot));
        }
        Some(Answer::Discard) => slot.discard(),
        Some(Answer::Cancel) => {}
        None => recovery.found.push(slot),
    }
}

/// In the largest unit of which there are at least two.
fn duration_in_words(seconds: u64) -> String {
    let minutes = seconds / 60;
    let hours = minutes / 60;
    let days = hours / 24;
    if days >= 2 {
        format!("{days} days")
    } else if hours >= 2 {
        format!("{hours} hours")
    } else if minutes >= 2 {
        format!("{minutes} minutes")
    } else {
        "a moment".into()
    }
}
