//! A line as JSON. Its `id` stays text, since a number would be rounded.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

#[derive(Deserialize)]
pub(super) struct Request {
    #[serde(default, deserialize_with = "even_null")]
    pub id: Option<Box<RawValue>>,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

fn even_null<'de, D: Deserializer<'de>>(id: D) -> Result<Option<Box<RawValue>>, D::Error> {
    Deserialize::deserialize(id).map(Some)
}

impl Request {
    pub fn parse(text: &str) -> Result<Self, String> {
        let not_json = |error: serde_json::Error| {
            // Its own "line 1" would contradict ours.
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            format!("not valid JSON: {cause}")
        };
        if text.trim_start().starts_with('{') {
            return serde_json::from_str(text).map_err(not_json);
        }
        serde_json::from_str::<Value>(text).map_err(not_json)?;
        Err(r#"a line must be one object, such as {"op":"status"}"#.into())
    }
}

/// The line for an object of `fields`, with the request's `id`.
pub(super) fn reply(id: Option<&RawValue>, fields: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Reply<'a, T> {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<&'a RawValue>,
        #[serde(flatten)]
        fields: T,
    }
    let line = serde_json::to_string(&Reply { id, fields }).expect("the fields are an object");
    // An id may have one as white space, which many readers take for the end of a line.
    line.replace('\r', " ")
}
