//! What a browser keeps for all its worlds: the latest copy, and blueprints.

use idb::{KeyRange, Query};
use wasm_bindgen::JsValue;

use super::database::{Database, SETTINGS, StoreError};
use super::{bytes_of, js_bytes};

pub const CLIPBOARD: &str = "clipboard";

pub async fn get(name: &str) -> Result<Option<Vec<u8>>, StoreError> {
    let database = Database::open().await?;
    let transaction = database.read(&[SETTINGS])?;
    Ok(transaction.store(SETTINGS)?.get(JsValue::from(name))?.await?.as_ref().and_then(bytes_of))
}

/// The values of all names that begin so, in their order.
pub async fn all_under(prefix: &str) -> Result<Vec<Vec<u8>>, StoreError> {
    let (database, end) = (Database::open().await?, [prefix, "\u{ffff}"].concat());
    let (transaction, range) =
        (database.read(&[SETTINGS])?, KeyRange::bound(&prefix.into(), &end.into(), None, None)?);
    let values = transaction.store(SETTINGS)?.get_all(Some(Query::KeyRange(range)), None)?.await?;
    Ok(values.iter().filter_map(bytes_of).collect())
}

/// Sets all of these or none. An empty value is deleted.
pub async fn put(values: &[(&str, &[u8])]) -> Result<(), StoreError> {
    let database = Database::open().await?;
    let transaction = database.write(&[SETTINGS])?;
    for &(name, bytes) in values {
        match bytes {
            [] => drop(transaction.store(SETTINGS)?.delete(JsValue::from(name))?),
            _ => drop(transaction.store(SETTINGS)?.put(&js_bytes(bytes), Some(&name.into()))?),
        }
    }
    transaction.commit().await
}
