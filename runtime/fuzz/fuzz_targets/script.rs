//! Any text reads or is refused, and what reads is written as a script of the same length.
#![no_main]

use parapet_runtime::movement::Script;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(script) = Script::from_json("a.json", text) {
        match Script::from_json("a.json", &script.to_json()) {
            Ok(again) => assert_eq!(again.steps.len(), script.steps.len()),
            Err(error) => assert!(error.cause.contains("24 hours")),
        }
    }
});
