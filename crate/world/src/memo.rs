//! What has been coded on this thread. The simulator's peers share one, and would spend a third of
//! their time coding the same pages and edits. Without the feature `simulate`, nothing is kept.

use std::hash::Hash;

/// The result of `work`, which must depend on `key` alone.
#[cfg(not(feature = "simulate"))]
#[inline(always)]
pub(crate) fn recall<T: Clone + 'static>(_key: impl Hash, work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(feature = "simulate")]
pub(crate) fn recall<T: Clone + 'static>(key: impl Hash, work: impl FnOnce() -> T) -> T {
    use std::any::{Any, TypeId};
    use std::cell::RefCell;
    use std::collections::HashMap;

    /// More than most runs code.
    const KEPT_MAX: usize = 2048;
    thread_local! {
        static KEPT: RefCell<HashMap<u128, Box<dyn Any>>> = RefCell::default();
    }

    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    (TypeId::of::<T>(), key).hash(&mut hasher);
    let key = hasher.digest128();
    KEPT.with_borrow(|kept| kept.get(&key)?.downcast_ref().cloned()).unwrap_or_else(|| {
        let value = work();
        KEPT.with_borrow_mut(|kept| {
            if kept.len() == KEPT_MAX {
                kept.clear();
            }
            kept.insert(key, Box::new(value.clone()));
        });
        value
    })
}
