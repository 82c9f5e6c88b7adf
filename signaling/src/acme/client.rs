//! HTTPS requests to the authority. instant-acme's own client would add HTTP/2 and a second
//! certificate verifier to the build, for a dozen requests in two months.

use std::error::Error as StdError;
use std::path::Path;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use axum::http::header::HOST;
use axum::http::{Request, Response};
use hyper::client::conn::http1;
use hyper_util::rt::TokioIo;
use instant_acme::{BodyWrapper, BytesResponse, HttpClient};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use crate::{Error, tls};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
/// A chain takes a few kilobytes.
const RESPONSE_BYTES_MAX: usize = 1 << 20;

type Fault = Box<dyn StdError + Send + Sync>;

#[derive(Clone)]
pub(super) struct Client(TlsConnector);

impl Client {
    /// Trusts the roots in a PEM file, or else the system's.
    pub fn new(root_file: Option<&Path>) -> Result<Self, Error> {
        let roots = match root_file {
            None => store_of(rustls_native_certs::load_native_certs().certs),
            Some(path) => read_roots(path).map_err(|cause| Error::File {
                path: path.into(),
                flag: "--acme-root",
                cause,
                expected: "the PEM certificate that vouches for the directory",
            })?,
        };
        let config = ClientConfig::builder_with_provider(tls::provider())
            .with_safe_default_protocol_versions()
            .expect("ring supports the default TLS versions")
            .with_root_certificates(roots)
            .with_no_client_auth();
        Ok(Self(Arc::new(config).into()))
    }

    async fn send(self, mut request: Request<BodyWrapper<Bytes>>) -> Result<BytesResponse, Fault> {
        let uri = request.uri().clone();
        let server = uri.authority().filter(|_| uri.scheme_str() == Some("https"));
        let server = server.ok_or("it gave an address that is not https")?;
        let host = server.host().trim_matches(['[', ']']);
        let stream = TcpStream::connect((host, server.port_u16().unwrap_or(443))).await?;
        let stream = self.0.connect(host.to_owned().try_into()?, stream).await?;
        let (mut sender, connection) = http1::handshake(TokioIo::new(stream)).await?;

        request.headers_mut().insert(HOST, server.as_str().parse()?);
        *request.uri_mut() = uri.path_and_query().map_or("/", |path| path.as_str()).parse()?;
        // The connection ends once this has, and has dropped the sender.
        let exchange = async move {
            let (head, body) = sender.send_request(request).await?.into_parts();
            let body = to_bytes(Body::new(body), RESPONSE_BYTES_MAX).await?;
            Ok(Response::from_parts(head, Body::from(body)).into())
        };
        tokio::join!(exchange, connection).0
    }
}

impl HttpClient for Client {
    fn request(
        &self,
        request: Request<BodyWrapper<Bytes>>,
    ) -> Pin<Box<dyn Future<Output = Result<BytesResponse, instant_acme::Error>> + Send>> {
        let sending = timeout(REQUEST_TIMEOUT, self.clone().send(request));
        Box::pin(async {
            let response = sending.await.unwrap_or_else(|_| Err("it does not answer".into()));
            response.map_err(instant_acme::Error::Other)
        })
    }
}

fn store_of(certificates: Vec<CertificateDer>) -> RootCertStore {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    roots
}

fn read_roots(path: &Path) -> Result<RootCertStore, String> {
    let pem = std::fs::read(path).map_err(|error| error.to_string())?;
    let roots = store_of(CertificateDer::pem_slice_iter(&pem).flatten().collect());
    if roots.is_empty() { Err("it holds no certificate".into()) } else { Ok(roots) }
}
