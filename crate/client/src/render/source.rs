//! Takes a shader into the app without its comments and indentation, which would be a part of
//! every first download. Each line keeps its number.

/// The text of a file in `shaders/`, by its stem.
macro_rules! shader {
    ($stem:literal) => {{
        use $crate::render::source::trim;
        const WHOLE: &[u8] = include_bytes!(concat!("shaders/", $stem, ".glsl"));
        const TRIMMED: [u8; trim::<0>(WHOLE).1] = trim(WHOLE).0;
        str::from_utf8(&TRIMMED).expect("whole lines were taken out")
    }};
}

pub(super) use shader;

/// As many of the bytes that are left as fit, and how many there are.
pub(super) const fn trim<const FIT: usize>(mut text: &[u8]) -> ([u8; FIT], usize) {
    let (mut kept, mut count, mut is_indent, mut is_comment) = ([0; FIT], 0, true, false);
    while let [byte, rest @ ..] = text {
        is_comment = *byte != b'\n' && (is_comment || matches!(text, [b'/', b'/', ..]));
        if !(is_comment || is_indent && *byte == b' ') {
            if count < FIT {
                kept[count] = *byte;
            }
            (count, is_indent) = (count + 1, *byte == b'\n');
        }
        text = rest;
    }
    (kept, count)
}
