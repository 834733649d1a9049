//! Any bytes open or are refused, and what opens can be collided with and exported.
#![no_main]

use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("parapet-fuzz-{}.map", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    if let Ok(loaded) = Level::open(&path, 1.0) {
        let world = World::new(&loaded.level, &Profile::default());
        assert!(world.measure().area.is_finite());
        loaded.level.to_glb(&path.with_extension("glb")).unwrap();
    }
});
