//! Takes links out of the process's arguments, which every user of the machine can read.
//!
//! A process cannot edit its arguments in safe Rust. So it replaces itself with the same program,
//! which keeps its id and its open files. Each link goes along in the environment, which only the
//! same user can read.

use std::env;
use std::ffi::{OsStr, OsString};

/// What the process list shows in place of a link.
const HIDDEN: &str = "(link)";

/// The arguments as they were typed. Call it before any input is read or any thread is started.
pub fn hiding_links() -> Vec<OsString> {
    let shown: Vec<_> = env::args_os().collect();
    #[cfg(unix)]
    if shown.iter().skip(1).any(|argument| holds_link(argument)) {
        let error = start_again(&shown);
        crate::commands::terminal::note(format!(
            "note: the link stays in the process list ({error}): use --link-file or CAIRN_LINK"
        ));
    }
    let typed = |(place, argument): (usize, OsString)| {
        env::var_os(variable(place)).filter(|_| argument == HIDDEN).unwrap_or(argument)
    };
    shown.into_iter().enumerate().map(typed).collect()
}

fn variable(place: usize) -> String {
    format!("CAIRN_ARGUMENT_{place}")
}

/// A link's secret follows its `#`. Anything else of that shape comes to no harm.
#[cfg_attr(not(unix), expect(dead_code))]
fn holds_link(argument: &OsStr) -> bool {
    let text = argument.to_string_lossy();
    text.contains("://") && text.contains('#')
}

/// Returns only if it fails.
#[cfg(unix)]
fn start_again(arguments: &[OsString]) -> std::io::Error {
    use std::os::unix::process::CommandExt;
    // By its own name, since `/proc/self/exe` would make that "exe" for `ps` and `pgrep`.
    let mut command = match env::current_exe() {
        Ok(program) => std::process::Command::new(program),
        Err(error) => return error,
    };
    for (place, argument) in arguments.iter().enumerate() {
        match place {
            0 => command.arg0(argument),
            _ if holds_link(argument) => command.arg(HIDDEN).env(variable(place), argument),
            _ => command.arg(argument),
        };
    }
    command.exec()
}
