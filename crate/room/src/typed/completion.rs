//! What the word that is being typed could become.

use cairn_tools::MASK_WORDS;

use super::reader::DIRECTIONS;
use super::{Known, find, tools, words, worldedit};

const OFFERS_MAX: usize = 40;

/// The ways in which a line could go on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completion {
    /// An offer takes the place of the line from this byte on.
    pub start: usize,
    /// The likeliest first.
    pub offers: Vec<String>,
    /// How the line's command is typed, once it has one.
    pub usage: Option<String>,
}

pub(super) fn usage(known: Known) -> String {
    match known {
        Known::Tool(tool) => tools::usage(tool),
        Known::WorldEdit(entry) => entry.usage(),
    }
}

fn commands() -> impl Iterator<Item = String> {
    worldedit::ENTRIES
        .iter()
        .map(worldedit::Entry::spelling)
        .chain(tools::all().map(|it| format!("/{}", it.name)))
}

/// The command that was most likely meant.
pub(super) fn nearest(word: &str) -> Option<String> {
    let word = word.trim_start_matches('/').to_ascii_lowercase();
    let edits = |it: &String| {
        cairn_names::distance(
            word.as_bytes(),
            it.trim_start_matches('/').to_ascii_lowercase().as_bytes(),
        )
    };
    commands().min_by_key(edits).filter(|it| edits(it) <= word.len().min(8) / 3 + 1)
}

/// For the end of a line.
pub fn complete(line: &str) -> Completion {
    let mut words = words::split(line);
    let typed = words.pop_if(|it| it.at.end == line.len()).map_or(line.len(), |it| it.at.start);
    let Some(known) = words.first().and_then(|it| find(&it.text)) else {
        let name = line[typed..].to_ascii_lowercase();
        let fits = |it: &String| match name.starts_with("//") {
            true => it.to_ascii_lowercase().starts_with(&name),
            false => it
                .trim_start_matches('/')
                .to_ascii_lowercase()
                .starts_with(name.trim_start_matches('/')),
        };
        let offers =
            commands().filter(|it| words.is_empty() && fits(it)).take(OFFERS_MAX).collect();
        return Completion { start: typed, offers, usage: find(&name).map(usage) };
    };
    let start = line[typed..]
        .rfind([',', '%', ':', '^', '!', '&', '<', '>', '=', '"', ' '])
        .map_or(typed, |it| typed + it + 1);
    let index =
        words[1..].iter().filter(|it| it.flags().is_none() && !it.text.contains('=')).count();
    let part = line[start..].to_ascii_lowercase();
    let (mut offers, mut within) = (Vec::new(), Vec::new());
    for offer in candidates(known, index, line[typed..].split_once('=').map(|it| it.0)) {
        match offer.find(&part) {
            _ if offers.contains(&offer) => {}
            Some(0) if offers.len() < OFFERS_MAX => offers.push(offer),
            Some(1..) if part.len() > 2 => within.push(offer),
            _ => {}
        }
    }
    // Of two names that fit, the shorter is more likely meant.
    (!part.is_empty()).then(|| tiny_sort::stable::sort_by_key(&mut offers, String::len));
    offers.extend(within);
    offers.truncate(OFFERS_MAX);
    Completion { start, offers, usage: Some(usage(known)) }
}

/// For the word at an index, or for the value of an option.
fn candidates(known: Known, index: usize, option: Option<&str>) -> Vec<String> {
    let mut all = Vec::new();
    let kinds: Vec<&str> = match known {
        Known::Tool(tool) if let Some(name) = option => {
            tool.options.iter().filter(|it| it.name == name).map(|it| it.type_name).collect()
        }
        Known::Tool(tool) => {
            all.extend(tool.options.iter().map(|it| {
                [it.name, if it.type_name.starts_with("boolean") { "" } else { "=" }].concat()
            }));
            tools::positional(tool).nth(index).map(|it| it.type_name).into_iter().collect()
        }
        // One that may be left out lets the next take its place.
        Known::WorldEdit(entry) => {
            let rest: Vec<_> = entry
                .parameters
                .split(' ')
                .filter(|it| !it.starts_with("[-"))
                .skip(index)
                .collect();
            let count =
                rest.iter().position(|it| it.starts_with('<')).map_or(rest.len(), |it| it + 1);
            rest[..count].iter().map(|it| it.trim_matches(['<', '>', '[', ']'])).collect()
        }
    };
    let (options, blocks) = (std::mem::take(&mut all), || cairn_names::catalogue().map(|it| it.0));
    let owned = |words: &[&str]| words.iter().map(|&it| it.to_owned()).collect::<Vec<_>>();
    for kind in kinds {
        match &*kind.to_ascii_lowercase() {
            "pattern" => all.extend(
                owned(&["hand", "air", "#gradient:", "#noise:"]).into_iter().chain(blocks()),
            ),
            "mask" => all.extend(
                owned(&["air", "aim"]).into_iter().chain(owned(&MASK_WORDS)).chain(blocks()),
            ),
            "direction" | "axis | direction" | "heading" => all.extend(owned(&DIRECTIONS)),
            "axis" => all.extend(owned(&["x", "y", "z"])),
            "strewn" => all.extend(owned(&["trees", "plants", "clipboard"])),
            "command" => all.extend(commands()),
            choices if choices.starts_with("save|") => {
                all.extend(choices.split('|').map(String::from))
            }
            _ => {}
        }
    }
    [options, all].concat()
}
