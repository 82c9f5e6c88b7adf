//! The side of the palette that shows what is held, and changes its colour or makes it plain.

use std::rc::Rc;

use cairn_palette::tinted;
use cairn_world::Voxel;
use web_sys::{HtmlElement, HtmlInputElement};

use super::portrait::portray;
use crate::page::dom;
use crate::page::panels::hotbar::KINDS;

/// Ten hues, from light to dark.
#[rustfmt::skip]
const SWATCHES: [u32; 40] = [
    0xffffff, 0xf0e6d2, 0xf7b2a3, 0xffd3a1, 0xfff0a8, 0xc5e8a5, 0xa6e8d8, 0xa8dcf5, 0xcbbcf5, 0xf9c2dd,
    0xc4c8cf, 0xd4b483, 0xf07860, 0xffa94d, 0xffc866, 0x7fc25a, 0x4cc7b0, 0x5ea8ec, 0x9b82e8, 0xee82b5,
    0x8d9199, 0x9a6b3f, 0xc8553d, 0xe07b24, 0xf2c14e, 0x3f8f5b, 0x1f948a, 0x3d6fb4, 0x6c4fc0, 0xc2478a,
    0x2b2e36, 0x5a3d26, 0x7d2a22, 0x94470f, 0x9c7a1e, 0x24573a, 0x125a59, 0x223f73, 0x3e2b78, 0x772553,
];

/// Is given what to make of the held voxel.
pub type Repaint = Rc<dyn Fn(&dyn Fn(Voxel) -> Voxel)>;

pub struct Paints {
    swatches: [HtmlElement; SWATCHES.len()],
    kinds: [HtmlInputElement; KINDS.len()],
    colour: HtmlInputElement,
}

impl Paints {
    pub fn new() -> Self {
        let swatches = SWATCHES.map(|rgb| {
            let swatch = dom::append(&dom::element("swatches"), "button", "swatch", "");
            dom::set_attribute(&swatch, "aria-label", &dom::hex(rgb));
            dom::set_colour(&swatch, rgb);
            swatch
        });
        let kinds = KINDS.map(|(_, name)| dom::by_id(&format!("kind-{name}")));
        Self { swatches, kinds, colour: dom::by_id("colour") }
    }

    pub fn listen(&self, repaint: &Repaint) {
        for (swatch, rgb) in self.swatches.iter().zip(SWATCHES) {
            dom::listen(repaint, swatch, "click", move |it, _| it(&|held| tinted(held, rgb)));
        }
        for (input, (kind, _)) in self.kinds.iter().zip(KINDS) {
            dom::listen(repaint, input, "change", move |it, _| {
                it(&|held| Voxel::new(kind, held.rgb()))
            });
        }
        let field = self.colour.clone();
        dom::listen(repaint, &self.colour, "input", move |it, _| {
            dom::colour_in(&field).inspect(|&rgb| it(&|held| tinted(held, rgb)));
        });
    }

    pub fn show(&self, held: Voxel) {
        dom::set_text(&dom::element("in-hand-name"), &portray(&dom::element("in-hand"), held));
        for (input, (kind, _)) in self.kinds.iter().zip(KINDS) {
            input.set_checked(held == Voxel::new(kind, held.rgb()));
        }
        for (swatch, rgb) in self.swatches.iter().zip(SWATCHES) {
            dom::set_attribute(swatch, "aria-pressed", &(tinted(held, rgb) == held).to_string());
        }
        dom::set_colour(&dom::element("kinds"), held.rgb());
        // A block keeps fewer bits of a colour, which must not fight the hand that drags it.
        if dom::colour_in(&self.colour).is_none_or(|rgb| tinted(held, rgb) != held) {
            self.colour.set_value(&dom::hex(held.rgb()));
        }
    }
}
