//! A chain with its key, and its dates.

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::CertifiedKey;
use x509_parser::time::ASN1Time;

use crate::tls;

pub(super) struct Certificate {
    key: Arc<CertifiedKey>,
    start: SystemTime,
    life: Duration,
}

impl Certificate {
    /// Reads PEM that holds both a key and its chain.
    pub fn parse(pem: &str) -> Result<Self, String> {
        let chain = CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>();
        let chain = chain.map_err(|_| "the certificate is not valid PEM")?;
        let own = chain.first().ok_or("there is no certificate")?;
        let (_, own) = x509_parser::parse_x509_certificate(own)
            .map_err(|_| "the certificate does not decode")?;
        let seconds = |time: ASN1Time| Duration::from_secs(time.timestamp().max(0).unsigned_abs());
        let (start, end) = (seconds(own.validity().not_before), seconds(own.validity().not_after));

        let key = PrivateKeyDer::from_pem_slice(pem.as_bytes())
            .map_err(|_| "the certificate has no key")?;
        let key = CertifiedKey::from_der(chain, key, &tls::provider())
            .map_err(|error| format!("the certificate does not fit its key: {error}"))?;
        Ok(Self { key: Arc::new(key), start: UNIX_EPOCH + start, life: end.saturating_sub(start) })
    }

    pub fn key(&self) -> Arc<CertifiedKey> {
        self.key.clone()
    }

    pub fn life(&self) -> Duration {
        self.life
    }

    pub fn expiry(&self) -> SystemTime {
        self.start + self.life
    }

    /// With a third of its life left, as Let's Encrypt advises.
    pub fn renewal(&self) -> SystemTime {
        self.expiry() - self.life / 3
    }
}
