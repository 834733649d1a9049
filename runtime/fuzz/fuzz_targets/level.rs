//! Any text reads or is refused, and what reads can be saved and read again.
#![no_main]

use parapet_runtime::level::Level;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(loaded) = Level::read("a.level.toml", text) {
        let saved = loaded.level.to_toml("a.level.toml".as_ref()).unwrap();
        assert_eq!(
            Level::read("a.level.toml", &saved)
                .unwrap()
                .level
                .objects
                .len(),
            loaded.level.objects.len()
        );
    }
});
