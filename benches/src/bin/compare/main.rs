//! `cargo compare`: times each case against each of its peers, in paired rounds.

mod contender;
mod external;
mod report;
mod rounds;

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::process::ExitCode;

use clap::Parser;
use tatu_benches::{Case, Result, all_cases, exit_status};
use tatu_figures::{Line, published};
use tatu_simd_util::Backend;

use contender::{Contender, Outsider, Side};
use external::External;
use report::Report;

/// Times each case against each of its peers in paired rounds, after checking that their outputs
/// agree. Prints the round whose ratio is the median, and the range of the ratios.
#[derive(Parser)]
#[command(bin_name = "cargo compare")]
struct Arguments {
    /// Run only the cases whose name contains one of these; a final `$` ties it to the name's end
    filter: Vec<String>,
    /// Run only the cases that the documentation shows
    #[arg(long)]
    published: bool,
    /// Print one JSON object for each case and peer
    #[arg(long)]
    json: bool,
    /// The instruction set of tatu's side
    #[arg(long, value_name = "NAME", default_value_t)]
    backend: Backend,
    /// Add a shell command that prints `CASE NANOSECONDS` lines; TATU_CASE names the case wanted,
    /// and TATU_SAMPLE_NS how long a sample should last
    #[arg(long, value_name = "NAME=COMMAND")]
    external: Vec<External>,
    /// How many rounds there are [default: 7, or as few as 3 for a slow case]
    #[arg(long, value_name = "N")]
    rounds: Option<NonZeroU32>,
    /// Leave out the peers that are crates
    #[arg(long)]
    no_crate_peers: bool,
}

fn main() -> ExitCode {
    exit_status(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Result<()> {
    let cases = all_cases();
    let chosen = choose(&cases, arguments)?;
    let report = Report::begin(arguments.json, arguments.backend)?;
    let mut heard = HashSet::new();
    for case in chosen {
        // Cores differ in their neighbours' load, so on one thread all sides run on the same core:
        // the threads and programs that this thread starts inherit its own.
        let on_one_core = || {
            let cores = core_affinity::get_core_ids().filter(|_| case.threads() == 1);
            cores.and_then(|mut cores| cores.pop()).map(core_affinity::set_for_current);
            race(case, &cases, arguments, &report).map_err(|error| error.to_string())
        };
        let peers = std::thread::scope(|scope| scope.spawn(on_one_core).join());
        heard.extend(peers.map_err(|_| format!("{} panicked", case.name()))??);
    }
    for external in arguments.external.iter().filter(|external| !heard.contains(external.name())) {
        eprintln!("warning: {} printed a time for none of these cases", external.name());
    }
    Ok(())
}

/// Prints the lines of `case`, and returns its peers' names.
fn race<'a>(
    case: &'a Case,
    cases: &'a [Case],
    arguments: &'a Arguments,
    report: &Report,
) -> Result<Vec<&'a str>> {
    let (name, backend) = (case.name(), arguments.backend.name());
    let mut ours = Contender::new(case, || case.work(arguments.backend));
    let mut peers = peers(case, ours.output(), cases, arguments)?;
    if peers.is_empty() {
        report.print(&Line::alone(name, backend, rounds::alone(&mut ours, arguments.rounds)?))?;
    }
    for (peer_name, peer) in &mut peers {
        let rounds = rounds::paired(&mut ours, &mut **peer, arguments.rounds)?;
        report.print(&Line::paired(name, backend, peer_name, &rounds))?;
    }
    Ok(peers.into_iter().map(|(peer_name, _)| peer_name).collect())
}

fn choose<'a>(cases: &'a [Case], arguments: &Arguments) -> Result<Vec<&'a Case>> {
    let (filters, published) = (&arguments.filter, published::cases());
    let mut chosen: Vec<_> = cases.iter().collect();
    chosen.retain(|case| !arguments.published || published.iter().any(|name| name == case.name()));
    if let Some(idle) = filters.iter().find(|f| !chosen.iter().any(|case| matches(case.name(), f)))
    {
        let names: Vec<_> = chosen.iter().map(|case| case.name()).collect();
        return Err(format!("no case matches {idle}; there are:\n{}", names.join("\n")).into());
    }
    chosen.retain(|case| filters.is_empty() || filters.iter().any(|f| matches(case.name(), f)));
    Ok(chosen)
}

fn matches(name: &str, filter: &str) -> bool {
    filter.strip_suffix('$').map_or_else(|| name.contains(filter), |end| name.ends_with(end))
}

/// Every other side of `case`, by name. Those in this process must give the `expected` output.
fn peers<'a>(
    case: &'a Case,
    expected: &[u8],
    cases: &'a [Case],
    arguments: &'a Arguments,
) -> Result<Vec<(&'a str, Box<dyn Side + 'a>)>> {
    let backend = arguments.backend;
    let checked = |name: &'a str, side: Contender<'a>| -> Result<(_, Box<dyn Side>)> {
        if side.output() != expected {
            return Err(format!("{}: {name} gives another output", case.name()).into());
        }
        Ok((name, Box::new(side)))
    };
    let mut sides = Vec::new();
    if let Some(name) = case.single_threaded_twin() {
        let twin = cases.iter().find(|twin| twin.name() == name);
        let twin = twin.ok_or_else(|| format!("{} needs a case {name}", case.name()))?;
        sides.push(checked("own-1t", Contender::new(twin, move || twin.work(backend)))?);
    }
    for peer in case.peers() {
        let enter = || Contender::new(case, move || peer.work(backend));
        if peer.is_floor() {
            sides.push((peer.name(), Box::new(enter())));
        } else if !arguments.no_crate_peers {
            sides.push(checked(peer.name(), enter())?);
        }
    }
    for program in &arguments.external {
        if let Some(side) = Outsider::ask(program, case)? {
            sides.push((program.name(), Box::new(side)));
        }
    }
    Ok(sides)
}
