//! The signatures that were made on this thread. The simulator's peers share one, and would spend a
//! quarter of their time checking those. Any other is checked as usual.

use std::cell::RefCell;
use std::collections::HashSet;

/// The key, what is signed, and the signature's two halves.
type Signed = [[u8; 32]; 4];

/// More than most runs make.
const KEPT_MAX: usize = 1 << 16;

thread_local! {
    static GOOD: RefCell<HashSet<Signed>> = RefCell::default();
}

pub(super) fn is_good(signed: &Signed) -> bool {
    GOOD.with_borrow(|good| good.contains(signed))
}

pub(super) fn keep(signed: Signed) {
    GOOD.with_borrow_mut(|good| {
        if good.len() == KEPT_MAX {
            good.clear();
        }
        good.insert(signed);
    });
}
