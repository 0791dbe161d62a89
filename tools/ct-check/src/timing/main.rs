//! Times operations on a fixed secret and on random ones, in random order, and asks whether the two
//! classes differ. It is for what `ct-check` cannot see: how long an instruction takes.
//!
//! It can show a leak, but never that there is none. Noise hides leaks, so use an idle machine.

mod statistics;
mod targets;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use statistics::{Comparison, Sample, compare};
use targets::Target;
use tatu_simd_util::Backend;

const USAGE: &str = "usage: cargo ct-timing [--backend NAME] [--seconds PER_TARGET] [FILTER]";

/// Chance gives a `t` this large less than once in 10^5 tries, and a run makes about a hundred.
const SUSPECT: f64 = 4.5;
/// Inputs are made a batch ahead, so that making one does not disturb its timing.
const BATCH: usize = 128;
/// Below this, the distribution of `t` is too far from normal once the samples are cropped.
const FEWEST_SAMPLES: usize = 4 * BATCH;

struct Settings {
    backend: Backend,
    duration: Duration,
    filter: String,
}

fn main() -> ExitCode {
    match Settings::parse().and_then(|settings| run(&settings)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether no target showed a difference.
fn run(settings: &Settings) -> Result<bool, String> {
    let mut targets = targets::all(settings.backend);
    targets.retain(|target| target.name.contains(&settings.filter));
    if targets.is_empty() {
        return Err(format!("no target has `{}` in its name\n{USAGE}", settings.filter));
    }
    println!("backend {}; a difference is a t above {SUSPECT}", settings.backend);
    println!("target                    samples   median ns      gap ns   margin ns       t");
    if !differs(&targets::control(), settings.duration) {
        return Err("the control's leak did not show: try longer, or a quieter machine".into());
    }
    Ok(targets.iter().filter(|target| differs(target, settings.duration)).count() == 0)
}

/// Measures `target`, and prints its row.
fn differs(target: &Target, duration: Duration) -> bool {
    // The first batch builds tables and fills caches.
    batch(target);
    let (start, mut samples) = (Instant::now(), Vec::new());
    while start.elapsed() < duration || samples.len() < FEWEST_SAMPLES {
        samples.extend(batch(target));
    }
    let count = samples.len();
    let Comparison { median, t, difference, standard_error } = compare(samples);
    let (margin, verdict) = (SUSPECT * standard_error, if t > SUSPECT { "  DIFFERS" } else { "" });
    let name = &target.name;
    println!("{name:24}{count:9}{median:12.0}{difference:12.2}{margin:12.2}{t:8.1}{verdict}");
    t > SUSPECT
}

fn batch(target: &Target) -> Vec<Sample> {
    let mut random = vec![0; BATCH * (1 + target.secret_len)];
    getrandom::fill(&mut random).expect("the system has a generator");
    let (coins, secrets) = random.split_at_mut(BATCH);
    let classes = coins.iter().map(|coin| coin & 1 == 1);
    for (secret, is_fixed) in secrets.chunks_mut(target.secret_len).zip(classes.clone()) {
        // The number 1 is as far from typical as a valid secret gets.
        if is_fixed {
            secret.fill(0);
            secret[target.secret_len - 1] = 1;
        }
    }
    let times = (target.time)(secrets.chunks(target.secret_len));
    let sample = |(time, is_fixed): (Duration, _)| Sample { ns: time.as_nanos() as f64, is_fixed };
    times.into_iter().zip(classes).map(sample).collect()
}

impl Settings {
    fn parse() -> Result<Self, String> {
        let (mut backend, mut duration) = (Backend::detect(), Duration::from_secs(10));
        let (mut arguments, mut filter) = (std::env::args().skip(1), String::new());
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--backend" => {
                    let name = arguments.next().ok_or(USAGE)?;
                    backend = name.parse().map_err(|error| format!("{name}: {error}"))?;
                }
                "--seconds" => {
                    let seconds = arguments.next().and_then(|text| text.parse().ok());
                    duration = Duration::try_from_secs_f64(seconds.ok_or(USAGE)?).or(Err(USAGE))?;
                }
                _ if argument.starts_with('-') || !filter.is_empty() => return Err(USAGE.into()),
                _ => filter = argument,
            }
        }
        Ok(Self { backend, duration, filter })
    }
}
