//! Loads the certificate and its key.

use std::path::Path;
use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::CryptoProvider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::{ResolvesServerCert, WantsServerCert};
use tokio_rustls::rustls::{self, ConfigBuilder, ServerConfig};

use crate::Error;

const HTTP: &[u8] = b"http/1.1";

/// A certificate chain with the key that fits it.
#[derive(Clone)]
pub struct Tls {
    pub(crate) acceptor: TlsAcceptor,
}

impl Tls {
    /// Reads two PEM files, such as certbot's `fullchain.pem` and `privkey.pem`.
    pub fn load(chain_file: &Path, key_file: &Path) -> Result<Self, Error> {
        let bad_chain = |cause: String| Error::File {
            path: chain_file.into(),
            flag: "--tls-cert",
            cause,
            expected: "a PEM certificate chain, the server's own first",
        };
        let bad_key = |cause: String| Error::File {
            path: key_file.into(),
            flag: "--tls-key",
            cause,
            expected: "the certificate's private key, in PEM and not encrypted",
        };
        let chain = std::fs::read(chain_file).map_err(|error| bad_chain(error.to_string()))?;
        let chain = CertificateDer::pem_slice_iter(&chain)
            .collect::<Result<Vec<_>, _>>()
            .ok()
            .filter(|chain| !chain.is_empty())
            .ok_or_else(|| bad_chain("it holds no certificate".into()))?;
        let key = std::fs::read(key_file).map_err(|error| bad_key(error.to_string()))?;
        let key = PrivateKeyDer::from_pem_slice(&key)
            .map_err(|_| bad_key("it holds no private key".into()))?;

        let config = builder().with_single_cert(chain, key).map_err(|error| match error {
            rustls::Error::InvalidCertificate(_) => bad_chain(error.to_string()),
            rustls::Error::InconsistentKeys(_) => {
                bad_key("it is the key of another certificate".into())
            }
            _ => bad_key(error.to_string()),
        })?;
        Ok(Self::speaking(config, &[HTTP]))
    }

    /// With a certificate that may change, and one more protocol for which it is asked.
    pub(crate) fn resolving(resolver: Arc<dyn ResolvesServerCert>, protocol: &[u8]) -> Self {
        Self::speaking(builder().with_cert_resolver(resolver), &[HTTP, protocol])
    }

    fn speaking(mut config: ServerConfig, protocols: &[&[u8]]) -> Self {
        config.alpn_protocols = protocols.iter().map(|name| name.to_vec()).collect();
        Self { acceptor: Arc::new(config).into() }
    }
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds anywhere")]
pub(crate) fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn builder() -> ConfigBuilder<ServerConfig, WantsServerCert> {
    ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .expect("ring supports the default TLS versions")
        .with_no_client_auth()
}
