//! How long a server takes over a tick with a full house of bots, against the frame and against its
//! steps alone.
//!
//! `./dev bench server LEVEL...`

mod arguments;

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use parapet_runtime::level::Level;
use parapet_runtime::movement::{Input, TICK_RATE, step};
use parapet_runtime::net::{Arena, Bot, Client, MAX_PLAYERS, Server, Status, Traffic};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

/// The bots spread out for this many seconds first.
const WARM_UP_SECONDS: u32 = 10;
const MEASURED_SECONDS: u32 = 30;

struct Game {
    profile: Profile,
    /// Not the arena's own, so that timing a step doesn't work out walls for the server.
    world: World,
    arena: Arena,
    server: Server,
    players: Vec<Player>,
}

struct Player {
    client: Client,
    bot: Bot,
}

#[derive(Default)]
struct Timings {
    /// Each tick of the server, in milliseconds.
    ticks: Vec<f64>,
    /// All the players' steps, with nothing else.
    steps: Duration,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "| Level | Players | A tick, mean | 99th percentile | Share of a frame | Steps alone \
         | Down | Up | Corrections |"
    );
    for (name, level) in arguments::levels_from_arguments()? {
        measure(&name, &level)?;
    }
    Ok(())
}

fn measure(name: &str, level: &Level) -> Result<(), Box<dyn Error>> {
    let mut game = Game::new(level)?;
    game.play(WARM_UP_SECONDS);
    let before = game.traffic();
    let Timings { mut ticks, steps } = game.play(MEASURED_SECONDS);
    let after = game.traffic();

    let player_seconds = MAX_PLAYERS * MEASURED_SECONDS as usize;
    let down = (after.received - before.received) / player_seconds;
    let up = (after.sent - before.sent) / player_seconds;
    let clients = || game.players.iter().map(|player| &player.client);
    let playing = clients()
        .filter(|it| it.status() == &Status::Playing)
        .count();
    let corrections: u32 = clients().map(Client::corrections).sum();
    ticks.sort_by(f64::total_cmp);
    let mean = ticks.iter().sum::<f64>() / ticks.len() as f64;
    let worst = ticks[ticks.len() * 99 / 100];
    let percent_of_frame = mean * f64::from(TICK_RATE) / 10.0;
    let alone = steps.as_secs_f64() * 1e3 / ticks.len() as f64;
    println!(
        "| {name} | {playing} | {mean:.2} ms | {worst:.2} ms | {percent_of_frame:.1} % \
         | {alone:.2} ms | {down} B/s | {up} B/s | {corrections} |"
    );
    Ok(())
}

impl Game {
    fn new(level: &Level) -> Result<Self, Box<dyn Error>> {
        let profile = Profile::default();
        let arena = Arena::new(level, profile.clone())?;
        let server = Server::bind("127.0.0.1:0".parse()?, arena.clone(), "")?;
        let mut players = Vec::new();
        for seed in 0..MAX_PLAYERS as u64 {
            players.push(Player {
                client: Client::connect(server.address(), arena.clone(), "")?,
                bot: Bot::new(seed),
            });
        }
        Ok(Self {
            world: World::new(level, &profile),
            profile,
            arena,
            server,
            players,
        })
    }

    fn play(&mut self, seconds: u32) -> Timings {
        let mut timings = Timings::default();
        for _ in 0..seconds * TICK_RATE {
            for Player { client, bot } in &mut self.players {
                let mut input = Input::default();
                if let Some(state) = client.state() {
                    input = bot.input(state, &self.arena);
                    let began = Instant::now();
                    black_box(step(state, &input, &self.profile, &self.world));
                    timings.steps += began.elapsed();
                }
                client.tick(&input);
            }
            let began = Instant::now();
            self.server.tick();
            timings.ticks.push(began.elapsed().as_secs_f64() * 1e3);
        }
        timings
    }

    /// Of all the players together.
    fn traffic(&self) -> Traffic {
        let mut total = Traffic::default();
        for player in &self.players {
            total.sent += player.client.traffic().sent;
            total.received += player.client.traffic().received;
        }
        total
    }
}
