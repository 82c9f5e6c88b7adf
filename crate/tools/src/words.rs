//! What patterns and masks share of their spelling.

/// The parts of a text between separators that are not within brackets. Empty ones are left out.
pub(crate) fn split(text: &str, is_separator: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut is_within = false;
    let parts = text.split(move |it| {
        is_within = it == '[' || is_within && it != ']';
        !is_within && is_separator(it)
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}

/// An error that begins with the word at fault, as those of `cairn_names` do.
pub(crate) fn slip(word: &str, cause: &str) -> String {
    let shown = word.chars().take(40).map(|it| if it.is_control() { ' ' } else { it });
    ["\"", &shown.collect::<String>(), "\" ", cause].concat()
}

/// A share such as `12.5`, in thousandths of one.
pub(crate) fn share(text: &str) -> Option<u32> {
    let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    let digits = whole.chars().chain(fraction.chars().chain("000".chars()).take(3));
    let is_plain = whole.len() <= 4 && fraction.bytes().all(|it| it.is_ascii_digit());
    let number = digits
        .map(|it| it.to_digit(10))
        .try_fold(0, |sum: u32, it| sum.checked_mul(10)?.checked_add(it?));
    number.filter(|_| is_plain && whole.len() + fraction.len() > 0)
}
