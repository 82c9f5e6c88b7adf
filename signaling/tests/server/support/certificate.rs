//! A fresh certificate for `example.org`, and a client that trusts only it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, crypto};

use super::{Stream, soon};

pub struct Certificate {
    pub chain_file: PathBuf,
    pub key_file: PathBuf,
    connector: TlsConnector,
}

/// A client that trusts only the first certificate in some text.
pub fn connector(pem: &str) -> TlsConnector {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(pem.as_bytes()).unwrap()).unwrap();
    #[allow(deprecated, reason = "the server uses ring too")]
    let provider = Arc::new(crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    Arc::new(config).into()
}

impl Certificate {
    pub fn write_to(folder: &Path) -> Self {
        let made = rcgen::generate_simple_self_signed(["example.org".to_owned()]).unwrap();
        let (chain_file, key_file) = (folder.join("fullchain.pem"), folder.join("privkey.pem"));
        fs::create_dir_all(folder).unwrap();
        fs::write(&chain_file, made.cert.pem()).unwrap();
        fs::write(&key_file, made.signing_key.serialize_pem()).unwrap();
        Self { chain_file, key_file, connector: connector(&made.cert.pem()) }
    }

    pub async fn secure(&self, stream: TcpStream) -> impl Stream + use<> {
        soon(self.connector.connect("example.org".try_into().unwrap(), stream)).await.unwrap()
    }
}
