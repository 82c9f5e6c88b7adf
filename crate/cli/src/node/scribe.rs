//! The text tool's letters where there is no browser: a small font of dots, enlarged.

use cairn_room::commands::Executor;
use cairn_tools::Stencil;
use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};

/// One that can build text.
pub(super) fn executor() -> Executor {
    let mut executor = Executor::default();
    executor.workshop_mut().kit_mut().set_scribe(draw);
    executor
}

fn draw(text: &str, size: u16) -> Result<Stencil, String> {
    let glyph = |it| {
        let found = BASIC_FONTS
            .get(it)
            .or(LATIN_FONTS.get(it))
            .or(GREEK_FONTS.get(it))
            .or(HIRAGANA_FONTS.get(it));
        found.ok_or_else(|| format!("a bot has no letter for {it:?}: a browser has more"))
    };
    // A capital is 7 dots high. Dots of uneven sizes would look wrong.
    let (glyphs, dot) = (
        text.chars().map(glyph).collect::<Result<Vec<_>, _>>()?,
        ((i32::from(size) + 3) / 7).max(1),
    );
    let is_inked = |x: usize, y: usize| glyphs[x / 8][y] >> (x % 8) & 1 == 1;
    Ok(Stencil::new(8 * dot * glyphs.len() as i32, 8 * dot, |x, y| {
        is_inked((x / dot) as usize, (y / dot) as usize)
    }))
}
