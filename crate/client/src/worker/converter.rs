//! Has other programs' files read and written by a module that is loaded only for that.

use cairn_formats::{Conversion, Converted};
use wasm_bindgen::prelude::*;

use crate::browser::{bytes_of, js_bytes};
use crate::messages::{decode, encode};

#[wasm_bindgen(raw_module = "./convert.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = convert)]
    async fn convert_bytes(request: JsValue) -> Result<JsValue, JsValue>;
}

pub async fn convert(conversion: Conversion) -> Result<Converted, String> {
    let request = js_bytes(&encode(&conversion));
    drop(conversion);
    let outcome = convert_bytes(request).await;
    decode(
        &bytes_of(&outcome.map_err(|cause| cause.as_string().unwrap_or_default())?)
            .unwrap_or_default(),
    )
}
