//! Which clip serves which posture: the one that the profile names, a guess, or a stand-in.

use std::collections::BTreeMap;

use crate::file::{same_name, unknown_name};
use crate::profile::{ClipRole, Figure};

/// Words that say nothing about what a clip shows.
const FILLER: &[&str] = &[
    "loop",
    "cycle",
    "fwd",
    "forward",
    "neutral",
    "anim",
    "animation",
    "armature",
    "mixamo",
    "com",
    "in",
    "place",
    "a",
];
/// Words that make a clip another thing than its other words suggest.
const MISLEADING: &[&str] = &[
    "swim", "sit", "death", "die", "hit", "attack", "sword", "spell", "back", "left", "right",
    "strafe", "turn", "stop", "exit", "end", "talk", "drive",
];
/// A clip with more words than this that nothing explains is not guessed.
const MOST_STRANGE_WORDS: usize = 2;

/// The clip for each posture of one figure.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Casting {
    /// The names of the model's clips.
    pub clips: Vec<String>,
    /// What is wrong with the names that the profile gives.
    pub mistakes: Vec<String>,
    own: BTreeMap<ClipRole, usize>,
}

/// The clip that serves one posture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cast {
    /// Its index among the model's.
    pub clip: usize,
    /// What it really shows, which for a stand-in is another posture.
    pub shows: ClipRole,
}

/// What clips of a role are called, the likeliest first. A word stands for all that begin with it.
fn usual_names(role: ClipRole) -> &'static [&'static str] {
    match role {
        ClipRole::Idle => &["idle", "stand"],
        ClipRole::Walk => &["walk"],
        ClipRole::Run => &["run", "jog"],
        ClipRole::Sprint => &["sprint", "run fast"],
        ClipRole::Crouch => &["crouch idle", "crouch", "duck"],
        ClipRole::CrouchWalk => &["crouch walk", "crouch fwd", "crouch forward", "sneak"],
        ClipRole::Jump => &["jump start", "jump up", "jump"],
        ClipRole::Fall => &["fall", "fall idle", "jump loop", "jump idle", "air"],
        ClipRole::Land => &["land", "jump land"],
        ClipRole::Slide => &["slid", "run slid"],
        ClipRole::Dash => &["dash"],
        ClipRole::WallRun => &["wall run", "wallrun"],
        ClipRole::Climb => &["mantl", "ledge climb", "climb up", "climb"],
        ClipRole::Vault => &["vault", "hurdl"],
        ClipRole::Hang => &["hang idle", "ledge hang", "hang", "ledge idle"],
        ClipRole::Ladder => &["ladder climb", "ladder"],
        ClipRole::Swing => &["swing", "rope", "grappl"],
        ClipRole::Zipline => &["zip"],
        ClipRole::Cover => &["cover idle", "cover stand", "cover"],
        ClipRole::CoverCrouch => &["cover crouch", "cover crouch idle", "cover low"],
        ClipRole::Aim => &["aim", "aim idle"],
    }
}

/// The postures whose clips can stand in for a role's, the best first. The last resort is `Idle`.
fn stand_ins(role: ClipRole) -> &'static [ClipRole] {
    use ClipRole::*;
    match role {
        Walk => &[Run, Sprint],
        Run | Dash | WallRun => &[Sprint, Run, Walk],
        Sprint => &[Run, Walk],
        Crouch | Slide | CoverCrouch => &[Crouch, CrouchWalk],
        CrouchWalk => &[Crouch, Walk],
        Jump | Fall => &[Fall, Jump],
        Climb | Vault => &[Vault, Climb, CrouchWalk, Crouch, Fall],
        Hang | Swing | Zipline => &[Hang, Zipline, Swing, Fall],
        Ladder => &[Walk, Run],
        Idle | Land | Cover | Aim => &[],
    }
}

/// The lower-case words of a name such as `Armature|Crouch_Fwd01` or `wallRun`, without numbers.
fn words_of(name: &str) -> Vec<String> {
    let own_part = name.rsplit('|').next().unwrap_or(name);
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in own_part.chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && previous.is_lowercase()) {
            spaced.push(' ');
        }
        if letter.is_alphabetic() {
            spaced.extend(letter.to_lowercase());
        }
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Whether a word says that a clip shows some posture, or something that is none.
fn is_telling(word: &str) -> bool {
    let first_words = ClipRole::all()
        .flat_map(usual_names)
        .filter_map(|name| name.split(' ').next());
    let mut telling = first_words.chain(MISLEADING.iter().copied());
    telling.any(|stem| word.starts_with(stem))
}

/// How many of a clip's words a usual name leaves unexplained, if it fits at all.
fn misfit(words: &[String], usual_name: &str) -> Option<usize> {
    let stems = || usual_name.split(' ');
    if !stems().all(|stem| words.iter().any(|word| word.starts_with(stem))) {
        return None;
    }
    let mut strange = 0;
    for word in words {
        if stems().any(|stem| word.starts_with(stem)) || FILLER.contains(&word.as_str()) {
            continue;
        }
        if is_telling(word) {
            return None;
        }
        strange += 1;
    }
    (strange <= MOST_STRANGE_WORDS).then_some(strange)
}

/// The index of the clip whose words suit a role best.
fn guess(role: ClipRole, clips: &[Vec<String>]) -> Option<usize> {
    let mut candidates = Vec::new();
    for (rank, usual_name) in usual_names(role).iter().enumerate() {
        for (index, words) in clips.iter().enumerate() {
            candidates.extend(misfit(words, usual_name).map(|misfit| (misfit, rank, index)));
        }
    }
    candidates.into_iter().min().map(|(_, _, index)| index)
}

impl Casting {
    /// Casts the clips of a model, which have these names.
    pub fn new(figure: &Figure, clips: Vec<String>) -> Self {
        let words: Vec<Vec<String>> = clips.iter().map(|name| words_of(name)).collect();
        let mut casting = Self::default();
        for role in ClipRole::all() {
            let mut named = None;
            if let Some(name) = figure.clips.get(&role) {
                let exact = clips.iter().position(|clip| clip == name);
                named = exact.or_else(|| clips.iter().position(|clip| same_name(clip, name)));
                if named.is_none() {
                    let cause = unknown_name("clip", name, clips.iter().map(String::as_str));
                    casting
                        .mistakes
                        .push(format!("for `{}`, {cause}", role.name()));
                }
            }
            if let Some(clip) = named.or_else(|| guess(role, &words)) {
                casting.own.insert(role, clip);
            }
        }
        casting.clips = clips;
        casting
    }

    /// The clip for a role, or else its stand-in. A model with neither stays in its rest pose.
    pub fn of(&self, role: ClipRole) -> Option<Cast> {
        let choices = [role].into_iter().chain(stand_ins(role).iter().copied());
        choices.chain([ClipRole::Idle]).find_map(|shows| {
            let clip = *self.own.get(&shows)?;
            Some(Cast { clip, shows })
        })
    }

    /// Whether a role has a clip of its own.
    pub fn has(&self, role: ClipRole) -> bool {
        self.own.contains_key(&role)
    }
}

#[cfg(test)]
mod tests {
    use ClipRole::*;

    use super::*;

    fn cast(figure: &Figure, names: &str) -> Casting {
        Casting::new(figure, names.split(", ").map(str::to_owned).collect())
    }

    fn name_for(casting: &Casting, role: ClipRole) -> &str {
        &casting.clips[casting.of(role).unwrap().clip]
    }

    #[test]
    fn clips_are_guessed_in_the_usual_ways_of_naming_them() {
        let roles = [Idle, Walk, Run, Crouch, CrouchWalk, Fall, Land];
        let decoys = "Swim_Idle, Walk Backwards, Idle_Talking, Wall Run, Sword_Swing, Run_Left";
        for names in [
            "Idle_Loop, Walk_Loop, Jog_Fwd_Loop, Crouch_Idle, Crouch_Fwd, Jump_Loop, Jump_Land",
            "Rig|idle, Rig|walk, Rig|run, Rig|crouch, Rig|sneak, Rig|fall, Rig|land",
            "Breathing Idle, Walking, Running, Crouching Idle, Crouched Walking, Falling Idle, Hard Landing",
            "idle01, walkCycle, runCycle, crouchIdle, crouchWalk, inAir, jumpLand",
        ] {
            let casting = cast(&Figure::default(), &format!("{decoys}, {names}"));
            let found = roles.map(|role| name_for(&casting, role));
            assert_eq!(found.join(", "), names);
            assert!(!casting.has(Swing) && casting.has(WallRun));
        }
    }

    #[test]
    fn a_missing_clip_has_a_stand_in_and_a_model_with_no_idle_has_none() {
        let casting = cast(&Figure::default(), "Idle, Run, Crouch, Fall");
        let stand_ins = [Walk, Dash, Slide, Hang, Cover].map(|role| name_for(&casting, role));
        assert_eq!(stand_ins, ["Run", "Run", "Crouch", "Fall", "Idle"]);
        assert_eq!(cast(&Figure::default(), "Take 001").of(Walk), None);
    }

    #[test]
    fn a_name_in_the_profile_beats_the_guess_and_a_wrong_one_is_reported() {
        let mut figure = Figure::default();
        figure.clips.insert(Idle, "bored".into());
        figure.clips.insert(Walk, "Strol".into());
        let casting = cast(&figure, "Idle, Bored, Walk, Stroll");
        assert_eq!(name_for(&casting, Idle), "Bored");
        assert_eq!(name_for(&casting, Walk), "Walk");
        assert_eq!(
            casting.mistakes,
            ["for `walk`, there is no clip `Strol`; the nearest is `Stroll`"]
        );
    }
}
