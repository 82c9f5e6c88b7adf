//! Picks what a handshake is shown: the certificate, or the answer to the authority's challenge.

use std::sync::{Arc, Mutex};

use rcgen::{CertificateParams, CustomExtension, KeyPair};
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;

use super::Domain;
use crate::state::lock;
use crate::tls;

pub(crate) const CHALLENGE_PROTOCOL: &[u8] = b"acme-tls/1";

#[derive(Debug, Default)]
pub(super) struct Resolver {
    certificate: Mutex<Option<Arc<CertifiedKey>>>,
    challenge: Mutex<Option<Arc<CertifiedKey>>>,
}

impl Resolver {
    pub fn set_certificate(&self, key: Arc<CertifiedKey>) {
        *lock(&self.certificate) = Some(key);
    }

    /// `None` once the order is over.
    pub fn set_challenge(&self, answer: Option<CertifiedKey>) {
        *lock(&self.challenge) = answer.map(Arc::new);
    }
}

impl ResolvesServerCert for Resolver {
    fn resolve(&self, hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        let is_challenge = hello.alpn().is_some_and(|offered| offered.eq([CHALLENGE_PROTOCOL]));
        lock(if is_challenge { &self.challenge } else { &self.certificate }).clone()
    }
}

/// A self-signed certificate that carries the digest which the authority looks for.
pub(super) fn answer(domain: &Domain, digest: &[u8]) -> CertifiedKey {
    let mut params =
        CertificateParams::new([domain.as_str().to_owned()]).expect("a domain is ASCII");
    params.custom_extensions.push(CustomExtension::new_acme_identifier(digest));
    let key = KeyPair::generate().expect("the system has a source of randomness");
    let certificate = params.self_signed(&key).expect("a new key can sign");
    let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    let key = tls::provider().key_provider.load_private_key(key).expect("ring made this key");
    // Not `from_der`, whose check refuses the critical extension.
    CertifiedKey::new(vec![certificate.into()], key)
}
