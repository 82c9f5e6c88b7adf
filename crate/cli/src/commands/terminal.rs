//! Results go to standard output. Notes and errors go to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::mpsc;
use std::time::Duration;

use cairn_sync::is_command;

use super::failure::Result;

/// Shorter than any link's key, and longer than most other things after a `#`.
const KEY_CHARS_MIN: usize = 16;
/// How long last words wait for their reader.
const STUCK_AFTER: Duration = Duration::from_secs(2);

/// Prints a result. A reader that has seen enough, as `head` does, is no failure.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Says one line to the user, with no secret and nothing that a terminal would obey.
pub fn note(line: impl Display) {
    // There is nowhere left to tell of a failure.
    let _ = writeln!(io::stderr(), "{}", plain(&without_secrets(&line.to_string())));
}

/// Says what a file's reader or writer had to tell.
pub fn notes(notes: &[String]) {
    notes.iter().for_each(|it| note(format!("note: {it}")));
}

/// A JSON object, with `notes` if there are any.
pub fn with_notes(mut object: serde_json::Value, notes: &[String]) -> String {
    if !notes.is_empty() {
        object["notes"] = notes.into();
    }
    object.to_string()
}

/// Waits for some last writing to end, but not for ever: a pipe that nobody reads never takes it.
pub fn unless_stuck(write: impl FnOnce() + Send + 'static) {
    let (done, end) = mpsc::channel();
    std::thread::spawn(move || {
        write();
        done.send(()).ok();
    });
    end.recv_timeout(STUCK_AFTER).ok();
}

/// A number with its noun: "1 voxel", "2 voxels".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Spells out control characters and overrides of direction.
pub fn plain(text: &str) -> String {
    text.chars()
        .map(|c| if is_command(c) { c.escape_default().collect() } else { String::from(c) })
        .collect()
}

/// Cuts the key out of anything like a link, such as one given in place of a file.
pub fn without_secrets(text: &str) -> String {
    let text = text.replace("room%23", "room#");
    let mut parts = text.split('#');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let end = part.find(|c: char| c.is_whitespace() || "\"'".contains(c)).unwrap_or(part.len());
        let is_key = end >= KEY_CHARS_MIN || kept.ends_with("?room");
        kept += &if is_key { format!("#…{}", &part[end..]) } else { format!("#{part}") };
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_cut_out_and_other_text_stays() {
        for (text, shown) in [
            ("no 'http://a/?room#AQAB' here", "no 'http://a/?room#…' here"),
            ("\"http://a/?room%23AQAB\": gone", "\"http://a/?room#…\": gone"),
            ("a/#AQABAQAB*AQABAQAB and b#AQABAQABAQABAQAB", "a/#… and b#…"),
            ("\"house#2.vox\": the part after #", "\"house#2.vox\": the part after #"),
        ] {
            assert_eq!(without_secrets(text), shown);
        }
    }

    #[test]
    fn text_cannot_command_a_terminal() {
        assert_eq!(plain("家 🏠\u{1b}[2J\n\u{9b}\u{202e}"), r"家 🏠\u{1b}[2J\n\u{9b}\u{202e}");
    }
}
