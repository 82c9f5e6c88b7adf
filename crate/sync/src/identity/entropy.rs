//! Random bytes from a seed.

/// An endless stream of unguessable bytes, given an unguessable seed.
pub struct Entropy(blake3::OutputReader);

impl Entropy {
    /// The stream of this seed. Never use a seed twice.
    pub fn new(seed: [u8; 32]) -> Self {
        Self(blake3::Hasher::new_keyed(&seed).finalize_xof())
    }

    /// The next bytes.
    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.fill(&mut bytes);
        bytes
    }

    /// The next number.
    pub fn number(&mut self) -> u64 {
        u64::from_le_bytes(self.bytes())
    }
}
