//! Rooms of production peers under seeded faults. `docs/contributors/simulator.md` is the manual.
//!
//! `CAIRN_SEEDS` is one seed to replay with a trace, or a range such as `0..100000`.

mod cast;
mod checks;
mod faults;
mod ledger;
mod members;
mod model;
mod players;
mod simulation;
#[path = "../support/mod.rs"]
mod support;

use std::ops::Range;
use std::sync::Mutex;
use std::{env, panic, thread};

use faults::Fault;
use members::Society;
use players::Move;
use simulation::{Simulation, Tally};

const QUICK_SEEDS: Range<u64> = 0..200;
/// A broken protocol fails most seeds, and a few tell as much as all.
const FAILURES_MAX: usize = 5;

fn seeds() -> Range<u64> {
    let Ok(text) = env::var("CAIRN_SEEDS") else { return QUICK_SEEDS };
    let number = |text: &str| text.parse().expect("CAIRN_SEEDS is a number, or FIRST..END");
    match text.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&text)..number(&text) + 1,
    }
}

/// Runs each seed, on all cores. Gives how many there were, and what has happened in them.
fn run_all(run: fn(u64, bool) -> Tally) -> (u64, Tally) {
    let seeds = seeds();
    let count = seeds.end - seeds.start;
    let (left, tally, failed) = (Mutex::new(seeds), Mutex::new(Tally::new()), Mutex::new(vec![]));
    let next =
        || left.lock().unwrap().next().filter(|_| failed.lock().unwrap().len() < FAILURES_MAX);
    let work = || {
        while let Some(seed) = next() {
            match panic::catch_unwind(|| run(seed, count == 1)) {
                Ok(run) => run.into_iter().for_each(|(what, times)| {
                    *tally.lock().unwrap().entry(what).or_default() += times;
                }),
                Err(_) => {
                    println!("seed {seed} failed: replay it with `./dev simulate {seed}`");
                    failed.lock().unwrap().push(seed);
                }
            }
            if seed % 1000 == 999 {
                println!("reached seed {seed}");
            }
        }
    };
    let threads = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));

    let (tally, failed) = (tally.into_inner().unwrap(), failed.into_inner().unwrap());
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    println!("{count} passed: {tally:#?}");
    (count, tally)
}

#[test]
fn every_seed_of_members_agrees() {
    let (count, tally) = run_all(|seed, _| Society::run(seed));
    for what in members::HAPPENINGS.into_iter().filter(|_| count >= QUICK_SEEDS.end) {
        assert!(tally.contains_key(what), "{what} never happened");
    }
}

#[test]
fn every_seed_converges() {
    let (count, tally) = run_all(|seed, is_traced| Simulation::run(seed, is_traced).tally);
    if count >= QUICK_SEEDS.end {
        let faults = Fault::ALL.map(|fault| format!("{fault:?}"));
        let moves = Move::ODDS.map(|(kind, _)| format!("{kind:?}"));
        let outcomes = ["Refused", "Overfull", "Folded", "Bounded"].map(String::from);
        for what in faults.iter().chain(&moves).chain(&outcomes) {
            assert!(tally.contains_key(what), "{what} never happened");
        }
        assert!(tally["Exact"] * 5 >= count * 4, "under four seeds in five have checked equality");
    }
}

#[test]
fn a_seed_replays_exactly() {
    for seed in 0..4 {
        let [first, second] = [(); 2].map(|()| {
            let mut run = Simulation::run(seed, false);
            let stores: Vec<_> = run.room.stores.iter().map(|s| s.records.clone()).collect();
            (run.room.ms, run.room.random.number(), run.tally, stores)
        });
        assert!(first == second, "seed {seed} ran in two ways");
    }
}

#[test]
fn seeds_that_once_failed() {
    // A peer stored a neighbour's word on what is folded, before its own folding that this relied on.
    let folded = [3093, 4125, 5425];
    // A bot's operation was folded before any store had held it, and so was never asked for.
    let undelivered = [13817];
    // A history checkpoint counted on a region that another tab had set aside as damaged.
    let set_aside = [114];
    // Offers for writers who had left went round a crowd, and kept its hub from catching up.
    let circling = [243];
    // A wiped store that was also full waited for two checkpoints, each of which waited for the other.
    let stuck = [822];
    // Our own work was not known for ours until its damaged certificate had come again.
    let disowned = [21359];
    // Sightings that came down a chain of 38 hops were taken for overdue.
    let distant = [1021];
    folded
        .into_iter()
        .chain(distant)
        .chain(disowned)
        .chain(stuck)
        .chain(undelivered)
        .chain(set_aside)
        .chain(circling)
        .for_each(|seed| drop(Simulation::run(seed, false)));
    // A peer that was out held an act that voided the reason, and was not shown what voided that.
    let unconvinced = [42, 306, 416, 596];
    // It got that act from a third, so the member who could have shown it did not know.
    let unheard = [84895];
    // The member lacked that act, and so did not reckon with it.
    let untried = [87617];
    // Newcomers by the open device link of a removed player were not shown the removal.
    let untold = [84650];
    let seeds = unconvinced.into_iter().chain(unheard).chain(untried).chain(untold);
    seeds.for_each(|seed| drop(Society::run(seed)));
}
