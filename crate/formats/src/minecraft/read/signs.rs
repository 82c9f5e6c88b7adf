//! The words on a sign, without their styles, in each form that they have had.

use serde_json::Value;

use crate::minecraft::nbt::Tag;
use crate::minecraft::{LINE_CHARS_MAX, NBT_LINES, SIGN_LINES};

/// JSON takes many times its size once parsed.
const JSON_BYTES_MAX: usize = 4096;
const NESTING_MAX: usize = 8;

/// The lines of the front, or if that is blank of the back. `None` if there are no words.
pub fn text(data: Tag, version: Option<i32>) -> Option<String> {
    let [front, back, one, two, three, four, bedrock_front, bedrock_back, bedrock] = data.pick([
        "front_text",
        "back_text",
        "Text1",
        "Text2",
        "Text3",
        "Text4",
        "FrontText",
        "BackText",
        "Text",
    ]);
    let is_json = version.is_none_or(|it| it < NBT_LINES);
    let line = |tag: Tag| match tag.text() {
        Some(text) if is_json => from_json(&text),
        _ => from_nbt(tag, 0),
    };
    let java = |side: Tag| joined(side.get("messages").items().map(line));
    let whole = |text: Tag| joined(text.text()?.lines().map(String::from));
    (java(front).or_else(|| java(back)))
        .or_else(|| one.exists().then(|| joined([one, two, three, four].into_iter().map(line)))?)
        .or_else(|| {
            [bedrock_front.get("Text"), bedrock_back.get("Text"), bedrock]
                .into_iter()
                .find_map(whole)
        })
}

fn joined(lines: impl Iterator<Item = String>) -> Option<String> {
    let text = lines.take(SIGN_LINES).map(|it| unstyled(&it)).collect::<Vec<_>>().join("\n");
    Some(text.trim_end().to_owned()).filter(|it| !it.is_empty())
}

/// `§` and the letter after it set a style.
fn unstyled(line: &str) -> String {
    let mut is_code = false;
    let is_shown =
        |&it: &char| !std::mem::replace(&mut is_code, it == '§') && it != '§' && !it.is_control();
    line.chars().filter(is_shown).take(LINE_CHARS_MAX).collect()
}

/// Before Minecraft 1.8 a line was bare text, which may look like a number.
fn from_json(line: &str) -> String {
    fn words(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(parts) => parts.iter().map(words).collect(),
            Value::Object(_) => words(&value["text"]) + &words(&value["extra"]),
            _ => String::new(),
        }
    }
    if line.len() > JSON_BYTES_MAX {
        return String::new();
    }
    match serde_json::from_str(line) {
        Ok(Value::Number(_) | Value::Bool(_)) | Err(_) => line.into(),
        Ok(Value::Array(parts)) if parts.iter().all(Value::is_number) => line.into(),
        Ok(value) => words(&value),
    }
}

fn from_nbt(tag: Tag, depth: usize) -> String {
    if let Some(text) = tag.text() {
        return text.chars().take(LINE_CHARS_MAX).collect();
    }
    // A list of mixed types wraps each value in a compound, under an empty name.
    let fields = tag.pick(["", "text", "extra"]).into_iter().filter(|it| it.exists());
    let parts =
        fields.chain(tag.items()).take(if depth < NESTING_MAX { LINE_CHARS_MAX } else { 0 });
    parts
        .flat_map(|it| from_nbt(it, depth + 1).chars().collect::<Vec<_>>())
        .take(LINE_CHARS_MAX)
        .collect()
}
