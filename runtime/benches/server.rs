//! How long a server takes over a tick with a full house of bots, against the frame and against its steps alone.
//!
//! `./dev bench server LEVEL...`

mod arguments;

use std::error::Error;
use std::time::{Duration, Instant};

use parapet_runtime::level::Level;
use parapet_runtime::movement::{Input, TICK_RATE, step};
use parapet_runtime::net::{Arena, Bot, Client, MAX_PLAYERS, Server, Status};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

/// The bots spread out for this many seconds, and are then measured for that many.
const SECONDS: (u32, u32) = (10, 30);

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "| Level | Players | A tick, mean | 99th percentile | Share of a frame | Steps alone | Down | Up | Corrections |"
    );
    arguments::levels_from_arguments()?
        .iter()
        .try_for_each(|(name, level)| measure(name, level))
}

fn measure(name: &str, level: &Level) -> Result<(), Box<dyn Error>> {
    let profile = Profile::default();
    let (arena, world) = (
        Arena::new(level, profile.clone())?,
        World::new(level, &profile),
    );
    let mut server = Server::bind("127.0.0.1:0".parse()?, arena.clone(), "")?;
    let join = |seed| {
        Client::connect(server.address(), arena.clone(), "").map(|client| (client, Bot::new(seed)))
    };
    let mut players = (0..MAX_PLAYERS as u64)
        .map(join)
        .collect::<Result<Vec<_>, _>>()?;
    let bytes = |players: &[(Client, Bot)]| {
        let traffic = || players.iter().map(|(client, _)| client.traffic());
        [
            traffic().map(|it| it.received).sum::<usize>(),
            traffic().map(|it| it.sent).sum(),
        ]
    };
    let (mut ticks, mut steps, mut before) = (Vec::new(), Duration::ZERO, [0; 2]);
    for tick in 0..(SECONDS.0 + SECONDS.1) * TICK_RATE {
        if tick == SECONDS.0 * TICK_RATE {
            (ticks, steps, before) = (Vec::new(), Duration::ZERO, bytes(&players));
        }
        for (client, bot) in &mut players {
            let input = client
                .state()
                .map_or(Input::default(), |state| bot.input(state, &arena));
            let began = Instant::now();
            std::hint::black_box(
                client
                    .state()
                    .map(|state| step(state, &input, &profile, &world)),
            );
            steps += began.elapsed();
            client.tick(&input);
        }
        let began = Instant::now();
        server.tick();
        ticks.push(began.elapsed().as_secs_f64() * 1e3);
    }
    let playing = players
        .iter()
        .filter(|(client, _)| client.status() == &Status::Playing)
        .count();
    let corrections: u32 = players.iter().map(|(client, _)| client.corrections()).sum();
    let rate = |way: usize| (bytes(&players)[way] - before[way]) / MAX_PLAYERS / SECONDS.1 as usize;
    ticks.sort_by(f64::total_cmp);
    let (mean, worst) = (
        ticks.iter().sum::<f64>() / ticks.len() as f64,
        ticks[ticks.len() * 99 / 100],
    );
    let (share, alone) = (
        mean * f64::from(TICK_RATE) / 10.0,
        steps.as_secs_f64() * 1e3 / ticks.len() as f64,
    );
    println!(
        "| {name} | {playing} | {mean:.2} ms | {worst:.2} ms | {share:.1} % | {alone:.2} ms | {} B/s | {} B/s | {corrections} |",
        rate(0),
        rate(1)
    );
    Ok(())
}
