//! A replica's bytes, memory and time. `./dev bench` runs this, and docs/performance.md has the
//! method. It prints one JSON object a line, and writes the workloads to a folder for the peers.
//!
//!     cargo bench -p cairn-sync --bench replica -- FOLDER [PART]

mod applying;
mod files;
mod joining;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn report(name: &str, value: impl std::fmt::Display) {
    println!(r#"{{"{name}": {value}}}"#);
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1000.0, result)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let folder = arguments.next().expect("name a folder for the workloads");
    let only = arguments.next();
    let parts: [(&str, &dyn Fn()); 4] = [
        ("files", &|| files::write(folder.as_ref())),
        ("joining", &joining::scenes),
        ("scale", &joining::scale),
        ("applying", &applying::churn),
    ];
    for (name, part) in parts {
        if only.as_deref().is_none_or(|only| only == name) {
            part();
        }
    }
}
