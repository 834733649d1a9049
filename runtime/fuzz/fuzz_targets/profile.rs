//! Any text reads or is refused, and what reads is saved as itself.
#![no_main]

use parapet_runtime::profile::Profile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(profile) = Profile::from_toml("a.toml", text) {
        assert_eq!(
            Profile::from_toml("a.toml", &profile.to_toml()),
            Ok(profile)
        );
    }
});
