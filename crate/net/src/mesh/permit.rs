//! What a peer has been let in to, and the seal on the signals between us.
//!
//! Signals hold IP addresses, and a removed player or a viewer still has the room's key. So they
//! are sealed for the pair alone, with a key from the handshake in which each proved who it is.

use std::collections::VecDeque;

use cairn_sync::{Admission, Entropy, Sealer};

use super::Signal;

/// More than one call brings.
const EARLY_SIGNALS_MAX: usize = 64;

pub(super) struct Permit {
    pub admission: Admission,
    /// It outlasts a new handshake, so that a call which is ringing goes on.
    sealer: Option<Sealer>,
    /// Signals may overtake our own verdict, and so their key. Each has its call's number.
    early: VecDeque<(u64, Vec<u8>)>,
}

/// Binds a signal to its call and its direction.
fn route(call: u64, is_from_caller: bool) -> Vec<u8> {
    [&call.to_le_bytes()[..], &[is_from_caller.into()]].concat()
}

impl Permit {
    pub fn new() -> Self {
        Self { admission: Admission::Pending, sealer: None, early: VecDeque::new() }
    }

    pub fn allows_calls(&self) -> bool {
        matches!(self.admission, Admission::Direct(_))
    }

    /// Returns the signals that were waiting for a key.
    pub fn judge(
        &mut self,
        admission: Admission,
        entropy: &mut Entropy,
    ) -> VecDeque<(u64, Vec<u8>)> {
        self.admission = admission;
        self.sealer = match admission {
            Admission::Pending => return VecDeque::new(),
            Admission::Direct(key) => Some(Sealer::with_key(key, entropy)),
            Admission::Relayed | Admission::Refused => None,
        };
        std::mem::take(&mut self.early)
    }

    pub fn seal(&mut self, call: u64, are_we_caller: bool, signal: &Signal) -> Option<Vec<u8>> {
        let signal = postcard::to_stdvec(signal).expect("plain data serializes");
        Some(self.sealer.as_mut()?.seal(&route(call, are_we_caller), &signal))
    }

    pub fn open(&mut self, call: u64, are_we_caller: bool, sealed: Vec<u8>) -> Option<Signal> {
        let route = route(call, !are_we_caller);
        if let Some(Ok(signal)) = self.sealer.as_ref().map(|it| it.open(&route, &sealed)) {
            return postcard::from_bytes(&signal).ok();
        }
        if self.early.len() == EARLY_SIGNALS_MAX {
            self.early.pop_front();
        }
        self.early.push_back((call, sealed));
        None
    }
}
