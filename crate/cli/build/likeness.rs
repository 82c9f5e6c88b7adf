//! Puts byte strings in an order in which each is like those just before it.

use std::collections::HashMap;

/// Two strings are alike by the runs of this many bytes that they share.
const RUN_BYTES: usize = 6;
/// A run that more strings have is always near, wherever they go.
const HOLDERS_MAX: usize = 600;
/// What is left of a string's pull with each one that follows it.
const FADING: f32 = 0.9;

/// Their indices in that order. It is greedy: next comes whichever is most like the last few.
pub fn chain(strings: &[Vec<u8>]) -> Vec<usize> {
    let runs: Vec<Vec<&[u8]>> = strings.iter().map(|string| distinct_runs(string)).collect();
    let mut holders: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (index, runs) in runs.iter().enumerate() {
        runs.iter().for_each(|run| holders.entry(run).or_default().push(index));
    }
    holders.retain(|_, all| all.len() <= HOLDERS_MAX);

    let weights: Vec<f32> = runs.iter().map(|it| (it.len() as f32).sqrt().recip()).collect();
    let (mut pulls, mut order) = (vec![0.0_f32; strings.len()], Vec::new());
    let mut left: Vec<usize> = (0..strings.len()).collect();
    while let Some(at) = (0..left.len()).max_by(|&a, &b| pulls[left[a]].total_cmp(&pulls[left[b]]))
    {
        let next = left.remove(at);
        order.push(next);
        // Never down to the subnormal numbers, which are slow.
        pulls.iter_mut().for_each(|pull| *pull = (*pull * FADING).max(1e-9));
        for &other in runs[next].iter().filter_map(|run| holders.get(run)).flatten() {
            pulls[other] += weights[next] * weights[other];
        }
    }
    order
}

fn distinct_runs(string: &[u8]) -> Vec<&[u8]> {
    let mut runs: Vec<&[u8]> = string.windows(RUN_BYTES).collect();
    runs.sort_unstable();
    runs.dedup();
    runs
}
