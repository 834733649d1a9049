//! A million ticks of seeded random input, shared among the given levels or on the sample.
//!
//! `./dev bench soak [LEVEL]...`

#[path = "../arguments/mod.rs"]
mod arguments;
mod checks;
#[path = "../random_play/mod.rs"]
mod random_play;

use std::process::ExitCode;

use arguments::levels_from_arguments;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use random_play::Soak;

const TICKS: usize = 1_000_000;
/// So many faults of each run are printed.
const FAULTS_SHOWN: usize = 3;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let levels = levels_from_arguments()?;
    let profiles: Vec<&str> = Profile::built_in_names().collect();
    let runs = levels.len() * profiles.len();
    let ticks = TICKS.div_ceil(runs);
    let mut faults = 0;
    for (name, level) in &levels {
        for (seed, profile_name) in (1..).zip(&profiles) {
            let profile = Profile::load(profile_name)?;
            let world = World::new(level, &profile);
            let soak = Soak::new(level, &profile, &world, seed);
            let report = checks::check(soak.take(ticks), &profile, &world);
            println!(
                "{name}, {profile_name}: {} faults, at most {:.1} mm deep, {:?}",
                report.faults.len(),
                report.deepest * 1e3,
                report.ticks_by_mode
            );
            for fault in report.faults.iter().take(FAULTS_SHOWN) {
                println!("  {fault}");
            }
            faults += report.faults.len();
        }
    }
    println!("{faults} faults in {} ticks", ticks * runs);
    Ok(if faults == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
