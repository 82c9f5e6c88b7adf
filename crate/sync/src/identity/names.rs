//! Names: what they may hold, and the mark on those of bots.

use crate::limits::NAME_CHARS_MAX;

/// It is a part of the name, so it shows wherever that does: in the chat and the history too.
pub const BOT_MARK: &str = " (bot)";

/// Whether a character steers a terminal or reorders the text around it, and shows nothing itself.
pub fn is_command(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text on one line, that cannot reorder the text around it.
pub fn clean_line(text: &str) -> String {
    let spaced = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    let kept: String = spaced.filter(|&c| !is_command(c)).collect();
    // Within a line these join letters and emoji. Alone, they would make one that cannot be seen.
    let is_blank = |c| matches!(c, ' ' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    if kept.chars().all(is_blank) { String::new() } else { kept.trim().to_owned() }
}

/// A name on one line and within the limit, that cannot reorder the text around it. One that
/// could not be seen is empty.
pub fn clean_name(name: &str) -> String {
    let line = clean_line(name);
    match line.char_indices().nth(NAME_CHARS_MAX) {
        // The cut may leave a space at the end, or nothing that shows.
        Some((end, _)) => clean_line(&line[..end]),
        None => line,
    }
}

/// A name marked as a bot's. A long one is cut short, so that the mark survives.
pub fn bot_name(name: &str) -> String {
    let name = clean_name(name.trim_end().trim_end_matches(BOT_MARK));
    let name: String = name.chars().take(NAME_CHARS_MAX - BOT_MARK.len()).collect();
    format!("{}{BOT_MARK}", name.trim_end())
}

/// Whether a name has the mark. Like the rest of a name, that is its bearer's own word.
pub fn is_bot_name(name: &str) -> bool {
    name.ends_with(BOT_MARK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_short_line_that_can_be_seen() {
        assert_eq!(clean_name(" A\u{202e}da\nL\0 "), "Ada L");
        assert_eq!(clean_name(&"abc ".repeat(20)), "abc ".repeat(10).trim());
        assert_eq!(clean_name("👩\u{200d}🔧"), "👩\u{200d}🔧");
        assert_eq!(clean_name(&("\u{200b}".repeat(NAME_CHARS_MAX) + "x")), "");
    }

    #[test]
    fn the_mark_comes_once_and_survives_a_long_name() {
        assert_eq!(bot_name(" Mason\n"), "Mason (bot)");
        assert_eq!(bot_name("Mason (bot)"), "Mason (bot)");
        assert!(is_bot_name(&clean_name(&bot_name(&"é".repeat(100)))));
        assert!(!is_bot_name("Abbot"));
    }
}
