//! `parapet route`: a way through a level, as a script for `simulate`.

use std::io::Write;
use std::path::PathBuf;

use bevy::math::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::movement::default_start;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::World;
use parapet_survey::ProgressMonitor;
use parapet_survey::routes::{NoRoute, Purpose, Route, Routes};

use super::failure::Failure;
use super::options::{AbilityOptions, Options};
use super::output::{print_to_stderr, warn_of_floorless_threats};
use super::progress;
use super::values::point;
use crate::disk::write_atomically;
use crate::text::sentence;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  parapet route arena.glb --from 0,0,9 --to -3,6,2 --out way.json
  parapet route arena.glb --from 0,0,9 --to -3,6,2 --without dash,double-jump
  parapet route arena.glb --from 0,0,9 --to -3,6,2 --avoid 12,0,-4
  parapet route course.level.toml --out lap.json")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// Where the feet start [default: the level's start]
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true)]
    from: Option<Vec3>,
    /// Where they should end [default: the finish, by way of every checkpoint]
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true)]
    to: Option<Vec3>,
    /// Prefers ground that a threat with its feet here doesn't see; repeat it for each
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true)]
    avoid: Vec<Vec3>,
    /// Where to write the script for `simulate` [default: standard output]
    #[arg(long, value_name = "F")]
    out: Option<PathBuf>,
    #[command(flatten)]
    abilities: AbilityOptions,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (level, profile) = options.load_level(&arguments.file)?;
    let profile = arguments.abilities.applied_to(&profile);
    if let Some(path) = &arguments.out {
        options.check_out(path, &arguments.file, &level)?;
    }
    let world = World::new(&level, &profile);
    warn_of_floorless_threats(&arguments.avoid, Rules::new(&world, &profile));
    let found = progress::show("Searching", |monitor| {
        search(arguments, options, &level, &profile, &world, monitor)
    });
    let mut route = match found {
        Ok(route) => route,
        Err(why) => {
            print_to_stderr(&format!("{}.", sentence(&why.to_string())));
            return Err(Failure::Findings);
        }
    };

    // `simulate` must replay it with the same abilities.
    route.script.without = arguments.abilities.without.clone();
    let script = route.script.to_json();
    let modes = route.modes().join(", ");
    let summary = format!("A route of {:.1} s: {modes}", route.seconds());
    if let Some(path) = &arguments.out {
        write_atomically(path, &format!("{script}\n"))?;
        writeln!(out, "{summary}")?;
    } else {
        print_to_stderr(&summary);
        writeln!(out, "{script}")?;
    }
    Ok(())
}

fn search(
    arguments: &Arguments,
    options: &Options,
    level: &Level,
    profile: &Profile,
    world: &World,
    monitor: &ProgressMonitor,
) -> Result<Route, NoRoute> {
    let spawn_point = || Some(default_start(level, profile, world)?.position);
    let from = arguments.from.or_else(spawn_point).ok_or(NoRoute::Start)?;
    let center = from.midpoint(arguments.to.unwrap_or(from));
    let mut routes = Routes::with_stepper(options.stepper.clone());
    if !arguments.avoid.is_empty() {
        routes = routes.for_purpose(Purpose::Stealth);
    }
    let graph = routes.graph(world, profile, center, monitor);
    let graph = graph.ok_or(NoRoute::NoneFound)?.avoiding(&arguments.avoid);

    let Some(to) = arguments.to else {
        let reach = graph.reach(level, from, monitor).ok_or(NoRoute::Start)?;
        return reach.course(level, from, monitor);
    };
    if arguments.from.is_some() {
        graph.route(from, to, monitor)
    } else {
        graph.route_from_start(from, to, monitor)
    }
}
