//! A script's values, as the room's commands take them.

use cairn_room::commands::Given;
use js_sys::{Array, ArrayBuffer, Date, Float64Array, Object};
use wasm_bindgen::{JsCast, JsValue};

use crate::browser::field;

/// No argument nests deeper, and an object may hold itself.
const DEPTH_MAX: u8 = 2;

pub fn of(value: &JsValue) -> Given {
    within(value, DEPTH_MAX)
}

fn within(value: &JsValue, depth: u8) -> Given {
    let plain = (value.as_f64().map(Given::Number))
        .or_else(|| value.as_string().map(Given::Text))
        .or_else(|| value.as_bool().map(Given::Flag))
        .or_else(|| value.dyn_ref::<Date>().map(|date| Given::Number(date.get_time())));
    match plain {
        Some(plain) => plain,
        None if value.is_undefined() => Given::Nothing,
        None if value.is_null() => Given::Null,
        None if depth == 0 || !value.is_object() => {
            Given::Other(value.js_typeof().as_string().unwrap_or_default())
        }
        None if value.is_array() || ArrayBuffer::is_view(value) => list(value, depth - 1),
        None => {
            let keys = Object::keys(value.unchecked_ref::<Object>());
            let named = |key: String| (within(&field(value, &key), depth - 1), key);
            let fields = keys.iter().filter_map(|key| key.as_string()).map(named);
            Given::Fields(fields.map(|(value, key)| (key, value)).collect())
        }
    }
}

fn list(value: &JsValue, depth: u8) -> Given {
    let length = field(value, "length").as_f64().unwrap_or_default() as u64;
    if length > Given::ITEMS_MAX {
        return Given::TooLong(length);
    }
    let Some(items) = value.dyn_ref::<Array>() else {
        // A list of big integers cannot be converted, and has a first item that is no number.
        return match field(value, "0").as_f64().is_some() || length == 0 {
            true => Given::Numbers(Float64Array::new(value).to_vec()),
            false => Given::Other("list of bigint".into()),
        };
    };
    match items.iter().map(|item| item.as_f64()).collect() {
        Some(numbers) => Given::Numbers(numbers),
        None => Given::List(items.iter().map(|item| within(&item, depth)).collect()),
    }
}
