//! `cairn-formats` as a WASM module of its own, so that the first frame does not wait for it.
//! `web/convert-worker.js` runs it.

use cairn_formats::Conversion;
use wasm_bindgen::prelude::wasm_bindgen;

/// Takes a [`Conversion`] and gives its outcome, both as postcard.
#[wasm_bindgen]
pub fn convert(request: Vec<u8>) -> Vec<u8> {
    let conversion: Conversion = postcard::from_bytes(&request).expect("the app has our version");
    drop(request);
    postcard::to_stdvec(&conversion.run()).expect("plain data serializes")
}
