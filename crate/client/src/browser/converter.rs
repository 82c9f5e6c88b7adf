//! Has other programs' files read and written by a module that is loaded only for that.

use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::{bytes_of, js_bytes};

#[wasm_bindgen(raw_module = "./convert.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = convert)]
    async fn convert_bytes(
        request: JsValue,
        files: &Array,
        hear: &Closure<dyn Fn(f32) -> bool>,
    ) -> Result<JsValue, JsValue>;
}

/// Takes an encoded [`cairn_formats::Conversion`], and gives its outcome in the same way.
/// `hear` gets the progress, from 0 to 1, and says whether to go on.
pub async fn convert(
    conversion: Vec<u8>,
    files: &Array,
    hear: Box<dyn Fn(f32) -> bool>,
) -> Result<Vec<u8>, String> {
    let request = js_bytes(&conversion);
    drop(conversion);
    let outcome = convert_bytes(request, files, &Closure::wrap(hear)).await;
    let outcome = outcome.map_err(|cause| cause.as_string().unwrap_or_default())?;
    Ok(bytes_of(&outcome).unwrap_or_default())
}
