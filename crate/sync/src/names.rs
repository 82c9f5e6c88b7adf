//! Names: what they may hold, those that players start with, and the mark on those of bots.

use crate::document::clean_line;
use crate::limits::NAME_CHARS_MAX;
use crate::{PlayerId, PlayerName};

/// It is a part of the name, so it shows wherever that does: in the chat and the history too.
const BOT_MARK: &str = " (bot)";

const COLOURS: [(&str, u32); 12] = [
    ("Amber", 0xf5a623),
    ("Azure", 0x3d9bf0),
    ("Coral", 0xff6f61),
    ("Ginger", 0xe07b39),
    ("Golden", 0xf2c94c),
    ("Indigo", 0x6366f1),
    ("Jade", 0x22b589),
    ("Lilac", 0xb98cf2),
    ("Plum", 0xa8479b),
    ("Rosy", 0xf478ab),
    ("Ruby", 0xdc3550),
    ("Teal", 0x17b3c1),
];

const ANIMALS: [&str; 24] = [
    "Badger", "Bear", "Beaver", "Crane", "Deer", "Falcon", "Finch", "Fox", "Hare", "Heron", "Ibex",
    "Lark", "Lynx", "Marmot", "Marten", "Mole", "Moose", "Newt", "Otter", "Owl", "Puffin", "Robin",
    "Seal", "Wren",
];

impl PlayerName {
    /// One made from the player's key, so that nobody has to fill in a form.
    pub fn of(player: PlayerId) -> Self {
        let (adjective, colour) = COLOURS[(player.0 % COLOURS.len() as u64) as usize];
        let animal = ANIMALS[((player.0 >> 32) % ANIMALS.len() as u64) as usize];
        Self { name: format!("{adjective} {animal}"), colour }
    }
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

/// Things in the order of their names, whatever the case.
pub fn sorted_by_name<T>(things: impl Iterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    let mut keyed: Vec<_> = things.map(|thing| (name(&thing).to_lowercase(), thing)).collect();
    tiny_sort::stable::sort_by(&mut keyed, |a, b| a.0.cmp(&b.0));
    keyed.into_iter().map(|(_, thing)| thing).collect()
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
