//! The CPU and the memory that the editor takes when it is left alone, edited in and played in.
//! See docs/speed.md.
//!
//! `./dev bench idle [MINUTES] [LEVEL]`
//!
//! It is started as a user starts it, since `--report` would force it to draw.

use std::process::ExitCode;
use std::thread::sleep;
use std::time::{Duration, Instant};

use parapet_tests::{Owned, Screen};

/// An idle editor may take this share of a core.
const MOST_IDLE_LOAD: f64 = 0.05;
/// Memory counts as flat up to this many megabytes a minute. The undo history and a play's
/// recording do grow.
const MOST_GROWTH: f64 = 3.0;
/// Shaders, caches and buffers have their size after this long.
const WARM_UP: Duration = Duration::from_secs(30);
const IDLE_TIME: Duration = Duration::from_secs(65);
const BETWEEN_KEYS: Duration = Duration::from_millis(500);
/// Linux counts CPU time in these.
const TICKS_A_SECOND: f64 = 100.0;
const PAGE_BYTES: f64 = 4096.0;

struct Usage {
    cpu_seconds: f64,
    megabytes: f64,
}

impl Usage {
    fn of(process: &Owned) -> Self {
        let path = format!("/proc/{}/stat", process.0.id());
        let stat = std::fs::read_to_string(path).expect("the editor is running");
        let fields: Vec<&str> = stat.split(' ').collect();
        // They are numbered as in `man proc_pid_stat`.
        let field = |number: usize| fields[number - 1].parse::<f64>().expect("a number");
        let user_ticks = field(14);
        let system_ticks = field(15);
        let resident_pages = field(24);
        Self {
            cpu_seconds: (user_ticks + system_ticks) / TICKS_A_SECOND,
            megabytes: resident_pages * PAGE_BYTES / 1e6,
        }
    }
}

struct Rates {
    /// As a share of one core.
    load: f64,
    /// In megabytes a minute.
    growth: f64,
}

struct Bench {
    editor: Owned,
    screen: Screen,
}

impl Bench {
    /// Sends these `xdotool` commands round and round for some time.
    fn repeat(&self, commands: &[&str], time: Duration) {
        let began = Instant::now();
        while began.elapsed() < time {
            for command in commands {
                self.screen.xdotool(command.split(' '));
                sleep(BETWEEN_KEYS);
            }
            sleep(BETWEEN_KEYS);
        }
    }

    fn measure(&self, name: &str, commands: &[&str], time: Duration) -> Rates {
        self.repeat(commands, WARM_UP);
        let began = Instant::now();
        let before = Usage::of(&self.editor);
        self.repeat(commands, time);
        let after = Usage::of(&self.editor);
        let seconds = began.elapsed().as_secs_f64();
        let rates = Rates {
            load: (after.cpu_seconds - before.cpu_seconds) / seconds,
            growth: (after.megabytes - before.megabytes) * 60.0 / seconds,
        };
        println!(
            "{name}: {:.1} % of a core; \
             from {:.0} to {:.0} MB in {seconds:.0} s, {:+.2} MB a minute",
            100.0 * rates.load,
            before.megabytes,
            after.megabytes,
            rates.growth
        );
        rates
    }
}

fn main() -> ExitCode {
    let arguments = parapet_tests::bench_arguments();
    let minutes: f64 = match arguments.first() {
        Some(text) => text.parse().expect("a number of minutes"),
        None => 10.0,
    };
    let time = Duration::from_secs_f64(60.0 * minutes);
    let level = arguments.get(1).map_or("sample", String::as_str);
    let screen = Screen::start();
    let editor = Owned(
        screen
            .parapet()
            .arg(level)
            .spawn()
            .expect("the editor starts"),
    );
    screen.focus_window();
    let bench = Bench { editor, screen };

    let idle = bench.measure("idle", &[], IDLE_TIME);
    let edits = [
        "mousemove 610 385 click 1",
        "key Left",
        "key ctrl+d",
        "key ctrl+z",
        "key ctrl+z",
        "key Escape",
    ];
    let editing = bench.measure("editing", &edits, time);
    bench.screen.xdotool(["key", "F5"]);
    let moves = [
        "keydown w",
        "key space",
        "keyup w keydown s",
        "key e",
        "keyup s key BackSpace",
    ];
    let playing = bench.measure("playing", &moves, time);
    println!(
        "idle takes {:.4} of the CPU that playing does",
        idle.load / playing.load
    );

    let is_flat = [&idle, &editing, &playing]
        .iter()
        .all(|rates| rates.growth <= MOST_GROWTH);
    if is_flat && idle.load <= MOST_IDLE_LOAD {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
