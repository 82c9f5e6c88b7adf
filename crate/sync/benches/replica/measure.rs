//! Timing, and the lines that `./dev bench` reads.

use std::time::Instant;

pub fn report(name: &str, value: impl std::fmt::Display) {
    println!(r#"{{"{name}": {value}}}"#);
}

pub fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1000.0, result)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
