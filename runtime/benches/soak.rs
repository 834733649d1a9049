//! A million ticks of seeded random input, shared among the given levels or on the sample.
//!
//! `./dev bench soak [LEVEL]...`

mod arguments;
mod random_play;

use std::process::ExitCode;

use arguments::levels_from_arguments;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use random_play::{Soak, check};

const TICKS: usize = 1_000_000;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let (levels, mut faults) = (levels_from_arguments()?, 0);
    let profiles: Vec<&str> = Profile::built_in_names().collect();
    let ticks = TICKS.div_ceil(levels.len() * profiles.len());
    for (name, level) in &levels {
        for (seed, profile_name) in (1..).zip(&profiles) {
            let profile = Profile::load(profile_name)?;
            let report = check(
                Soak::new(level, &profile, &World::new(level, &profile), seed),
                ticks,
            );
            println!(
                "{name}, {profile_name}: {} faults, at most {:.1} mm deep, {:?}",
                report.faults.len(),
                report.deepest * 1e3,
                report.ticks_by_mode
            );
            report
                .faults
                .iter()
                .take(3)
                .for_each(|fault| println!("  {fault}"));
            faults += report.faults.len();
        }
    }
    println!(
        "{faults} faults in {} ticks",
        ticks * levels.len() * profiles.len()
    );
    Ok(if faults == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
