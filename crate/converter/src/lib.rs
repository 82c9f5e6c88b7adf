//! `cairn-formats` as a WASM module of its own, so that the first frame does not wait for it.
//! `web/convert-worker.js` runs it.

use cairn_formats::{Chosen, Conversion, Converted};
use wasm_bindgen::prelude::wasm_bindgen;

/// The page hears of progress in steps of at least this.
const PROGRESS_STEP: f32 = 0.01;

#[wasm_bindgen]
extern "C" {
    /// What the worker lends. `web/converter.d.ts` describes it.
    pub type Host;
    #[wasm_bindgen(method, getter)]
    fn names(this: &Host) -> Vec<String>;
    #[wasm_bindgen(method)]
    fn size(this: &Host, number: usize) -> f64;
    #[wasm_bindgen(method, js_name = read)]
    fn read_start(this: &Host, number: usize, bytes_max: f64) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn progress(this: &Host, part: f32);

    #[wasm_bindgen(js_namespace = console)]
    fn warn(note: &str);
}

impl Chosen for Host {
    fn list(&self) -> Vec<(String, u64)> {
        self.names()
            .into_iter()
            .enumerate()
            .map(|(it, name)| (name, self.size(it) as u64))
            .collect()
    }

    fn read(&self, number: usize, bytes_max: usize) -> Option<Vec<u8>> {
        self.read_start(number, bytes_max as f64)
    }
}

/// Takes a [`Conversion`] and gives its outcome, both as postcard.
#[wasm_bindgen]
pub fn convert(request: Vec<u8>, host: &Host) -> Vec<u8> {
    let conversion: Conversion = postcard::from_bytes(&request).expect("the app has our version");
    drop(request);
    let (is_for_script, mut told) = (matches!(conversion, Conversion::Read(..)), 0.0);
    let outcome = conversion.run(host, &mut |part| {
        if part >= told + PROGRESS_STEP {
            told = part;
            host.progress(part);
        }
    });
    if is_for_script && let Ok(Converted::Model(_, _, notes)) = &outcome {
        notes.iter().for_each(|note| warn(note));
    }
    postcard::to_stdvec(&outcome).expect("plain data serializes")
}
