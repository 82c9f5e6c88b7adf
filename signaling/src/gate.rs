//! Counts open connections, and refuses those past a limit.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use crate::address::subscriber;
use crate::state::lock;

/// Admits connections up to a limit in all, and a limit for each address.
pub(crate) struct Gate {
    counts: Arc<Mutex<Counts>>,
    total_max: u32,
    per_address_max: u32,
}

#[derive(Default)]
struct Counts {
    total: u32,
    by_address: HashMap<IpAddr, u32>,
}

/// The limit that refused a connection.
#[derive(Debug, PartialEq)]
pub(crate) enum Full {
    Server,
    Address,
}

/// Counts against a [`Gate`] until it is dropped.
pub(crate) struct Pass {
    counts: Arc<Mutex<Counts>>,
    address: Option<IpAddr>,
}

impl Gate {
    pub fn new(total_max: u32, per_address_max: u32) -> Self {
        Self { counts: Arc::default(), total_max, per_address_max }
    }

    pub fn count(&self) -> u32 {
        lock(&self.counts).total
    }

    /// With no address, only the total applies.
    pub fn enter(&self, address: Option<IpAddr>) -> Result<Pass, Full> {
        let address = address.map(subscriber);
        let mut counts = lock(&self.counts);
        if counts.total >= self.total_max {
            return Err(Full::Server);
        }
        if let Some(address) = address {
            let count = counts.by_address.get(&address).copied().unwrap_or(0);
            if count >= self.per_address_max {
                return Err(Full::Address);
            }
            counts.by_address.insert(address, count + 1);
        }
        counts.total += 1;
        Ok(Pass { counts: self.counts.clone(), address })
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut counts = lock(&self.counts);
        counts.total -= 1;
        if let Some(address) = self.address
            && let Some(count @ 2..) = counts.by_address.remove(&address)
        {
            counts.by_address.insert(address, count - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_network_counts_as_one_address_and_leaves_nothing_behind() {
        let gate = Gate::new(3, 2);
        let enter = |address: &str| gate.enter(Some(address.parse().unwrap()));
        let passes = [enter("2001:db8::1"), enter("2001:db8::2")];
        assert_eq!(enter("2001:db8::3").err(), Some(Full::Address));
        let other = enter("2001:db8:0:1::1").unwrap();
        assert_eq!(enter("192.0.2.1").err(), Some(Full::Server));
        drop((passes, other));
        assert_eq!(gate.count(), 0);
        assert!(lock(&gate.counts).by_address.is_empty());
    }
}
