//! Any text reads or is refused, and what reads can be saved and read again.
#![no_main]

use parapet_runtime::level::Level;

const FILE: &str = "a.level.toml";

fn count_objects(text: &str) -> usize {
    Level::read(FILE, text).unwrap().level.objects.len()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(loaded) = Level::read(FILE, text) {
        let mut level = loaded.level;
        let fresh = level.to_toml(FILE.as_ref()).unwrap();
        assert_eq!(count_objects(&fresh), level.objects.len());

        level.objects.pop_first();
        let rewritten = level.to_toml_over(text, FILE.as_ref()).unwrap();
        assert_eq!(count_objects(&rewritten), level.objects.len());
    }
});
