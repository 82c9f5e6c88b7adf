//! A replica's bytes, memory and time. `./dev bench` runs this, and docs/contributors/performance.md has the
//! method. It prints one JSON object a line, and writes the workloads to a folder for the peers.
//!
//!     cargo bench -p cairn-sync --bench replica -- FOLDER [PART]

mod continent;
mod files;
mod joining;
mod land;
mod measure;
#[path = "../../tests/support/mod.rs"]
mod support;

use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let folder = arguments.next().expect("name a folder for the workloads");
    let only = arguments.next();
    let parts: [(&str, &dyn Fn()); 4] = [
        ("files", &|| files::write(folder.as_ref())),
        ("joining", &joining::scenes),
        ("scale", &joining::scale),
        ("continent", &|| continent::all(folder.as_ref())),
    ];
    for (name, part) in parts {
        if only.as_deref().is_none_or(|only| only == name) {
            part();
        }
    }
}
