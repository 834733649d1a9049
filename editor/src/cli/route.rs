//! `parapet route`.

use std::io::Write;
use std::path::PathBuf;

use bevy::math::Vec3;
use parapet_runtime::movement::default_start;
use parapet_runtime::world::World;
use parapet_survey::routes::{NoRoute, Routes};

use super::progress::watched;
use super::{Failure, Options, Weaker, point, tell};
use crate::palette::sentence;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  parapet route arena.glb --from 0,0,9 --to -3,6,2 --out way.json
  parapet route arena.glb --from 0,0,9 --to -3,6,2 --without dash,double-jump
  parapet route course.level.toml --out lap.json")]
pub(super) struct Arguments {
    /// A .glb, .gltf or .level.toml
    file: PathBuf,
    /// Where the feet start [default: the level's start]
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true)]
    from: Option<Vec3>,
    /// Where they should end [default: the finish, by way of every checkpoint]
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true)]
    to: Option<Vec3>,
    /// Where to write the script for `simulate` [default: standard output]
    #[arg(long, value_name = "F")]
    out: Option<PathBuf>,
    #[command(flatten)]
    weaker: Weaker,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (profile, &Arguments { from, to, .. }) = (arguments.weaker.profile(options)?, arguments);
    let level = options.level(&arguments.file)?;
    if let Some(path) = &arguments.out {
        options.check_out(path, &arguments.file, &level)?;
    }
    let world = World::new(&level, &profile);
    let found = watched("Searching", |watch| {
        let from = from
            .or_else(|| Some(default_start(&level, &profile, &world)?.position))
            .ok_or(NoRoute::Start)?;
        let graph = Routes::default()
            .graph(&world, &profile, from.midpoint(to.unwrap_or(from)), watch)
            .ok_or(NoRoute::NoneFound)?;
        match to {
            Some(to) if arguments.from.is_some() => graph.route(from, to, watch),
            Some(to) => graph.route_from_start(from, to, watch),
            None => graph
                .reach(&level, from, watch)
                .ok_or(NoRoute::Start)?
                .course(&level, from, watch),
        }
    });
    let mut route = found.map_err(|why| {
        tell(format_args!("{}.", sentence(&why.to_string())));
        if why != NoRoute::NoCourse
            && level
                .objects
                .values()
                .any(|object| object.motion.shuttle().is_some())
        {
            tell(format_args!("The search doesn't ride platforms."));
        }
        Failure::Findings
    })?;
    route.script.without.clone_from(&arguments.weaker.without);
    let (script, summary) = (
        route.script.to_json(),
        format!(
            "A route of {:.1} s: {}",
            route.seconds(),
            route.modes().join(", ")
        ),
    );
    if let Some(path) = &arguments.out {
        crate::disk::write_whole(path, &format!("{script}\n"))?;
        return Ok(writeln!(out, "{summary}")?);
    }
    tell(format_args!("{summary}"));
    Ok(writeln!(out, "{script}")?)
}
