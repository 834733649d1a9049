//! The cost of one shape at ten times the triangles. Each is surveyed in a process of its own, to
//! measure its memory.

use std::process::Command;

use parapet_runtime::level::Level;

use crate::{Outcome, RUNS, art, peak_memory, whole};

/// Tells a process which one measurement to make.
const CASE: &str = "PARAPET_DENSITY_CASE";

struct Case {
    name: &'static str,
    make: fn(usize) -> Level,
    triangles: usize,
}

const CASES: [Case; 3] = [
    Case {
        name: "a rounded block",
        make: art::sofa,
        triangles: 40_000,
    },
    Case {
        name: "a noisy wall",
        make: art::noisy_wall,
        triangles: 5_000,
    },
    Case {
        name: "a furnished flat",
        make: art::furnished_flat,
        triangles: 18_000,
    },
];

struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

pub fn measure() -> Outcome {
    for (index, case) in CASES.iter().enumerate() {
        let coarse = in_own_process(index, case.triangles)?;
        let fine = in_own_process(index, 10 * case.triangles)?;
        println!(
            "{}: {} triangles {:.0} ms and {:.1} MB; \
             ten times as many take {:.1} times the time and {:.1} times the memory",
            case.name,
            case.triangles,
            coarse.milliseconds,
            coarse.megabytes,
            fine.milliseconds / coarse.milliseconds,
            fine.megabytes / coarse.megabytes,
        );
    }
    Ok(())
}

fn in_own_process(index: usize, triangles: usize) -> Outcome<Cost> {
    let case = serde_json::to_string(&[index, triangles])?;
    let output = Command::new(std::env::current_exe()?)
        .env(CASE, case)
        .output()?;
    let [milliseconds, megabytes] = serde_json::from_slice(&output.stdout)?;
    Ok(Cost {
        milliseconds,
        megabytes,
    })
}

/// If this process was started for one measurement, makes and prints it.
pub fn serve() -> Option<Outcome> {
    let case = std::env::var(CASE).ok()?;
    Some(print_cost(&case))
}

fn print_cost(case: &str) -> Outcome {
    let [index, triangles]: [usize; 2] = serde_json::from_str(case)?;
    let before = peak_memory();
    let level = (CASES[index].make)(triangles);
    whole(&level, 1, 1)?;
    let megabytes = peak_memory() - before;
    let milliseconds = whole(&level, 1, RUNS)?.milliseconds;
    println!("{:?}", [milliseconds, megabytes]);
    Ok(())
}
