//! A command's arguments as bytes, between the threads of a page.
//!
//! Serde's own code for so large an enum would add some 7 KB to a page's first download.

use serde::Serialize;
use serde::de::DeserializeOwned;

#[inline(never)]
pub(super) fn put(bytes: &mut Vec<u8>, value: &impl Serialize) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("plain data serializes");
}

#[inline(never)]
pub(super) fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> T {
    let (value, rest) = postcard::take_from_bytes(bytes).expect("all threads run the same module");
    *bytes = rest;
    value
}
