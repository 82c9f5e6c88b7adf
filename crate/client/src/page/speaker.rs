//! The way to `web/sound.js`.

use wasm_bindgen::prelude::*;

use crate::sound::Sound;

#[wasm_bindgen(raw_module = "./sound.js")]
extern "C" {
    #[wasm_bindgen(js_name = play)]
    fn play_named(deed: &str, material: &str, volume_percent: u16);
}

pub fn play(sound: Sound, volume_percent: u16) {
    let [deed, material] = sound.names();
    play_named(deed, material, volume_percent);
}
