//! A certificate that gets and renews itself, by ACME (RFC 8555).
//!
//! The authority checks the domain with a TLS handshake on the port that we serve anyway
//! (TLS-ALPN-01, RFC 8737), so no second port is opened.

mod certificate;
mod client;
mod folder;
mod order;
mod resolver;
mod settings;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::time::{sleep, timeout};

use self::certificate::Certificate;
use self::client::Client;
use self::folder::Folder;
pub(crate) use self::resolver::CHALLENGE_PROTOCOL;
use self::resolver::Resolver;
pub(crate) use self::settings::LETS_ENCRYPT;
pub use self::settings::{Acme, DirectoryUrl, Domain};
use crate::{Error, Tls};

/// An order takes a few seconds.
const ORDER_TIMEOUT: Duration = Duration::from_secs(180);
/// Timers stand still while a machine sleeps, so the calendar is read again this often.
const NAP_MAX: Duration = Duration::from_secs(3600);
/// The pause between two orders is this part of a certificate's life: 65 minutes of 90 days.
/// Let's Encrypt allows five failures an hour.
const PAUSES_A_LIFE: u32 = 2000;
const PAUSE_MIN: Duration = Duration::from_secs(1);
const PAUSE_MAX: Duration = Duration::from_secs(2 * 3600);

/// Keeps one domain's certificate valid. [`obtain`](Self::obtain) and [`renew`](Self::renew) need
/// someone to be accepting connections with [`tls`](Self::tls) meanwhile.
pub(crate) struct Certifier {
    settings: Acme,
    folder: Folder,
    client: Client,
    resolver: Arc<Resolver>,
    current: Option<Certificate>,
}

impl Certifier {
    /// Takes up the stored certificate, if that is still valid.
    pub fn open(settings: Acme) -> Result<Self, Error> {
        let client = Client::new(settings.directory_root.as_deref())?;
        let folder = Folder::open(&settings)?;
        let stored = folder.certificate()?.and_then(|pem| {
            let warn = |cause: &String| tracing::warn!("replacing the stored certificate: {cause}");
            Certificate::parse(&pem).inspect_err(warn).ok()
        });
        let mut this = Self { settings, folder, client, resolver: Arc::default(), current: None };
        if let Some(stored) = stored.filter(|it| it.expiry() > SystemTime::now()) {
            this.present(stored);
        }
        Ok(this)
    }

    pub fn tls(&self) -> Tls {
        Tls::resolving(self.resolver.clone(), CHALLENGE_PROTOCOL)
    }

    /// Gets a certificate, unless there is one.
    pub async fn obtain(&mut self) -> Result<(), Error> {
        if self.current.is_some() { Ok(()) } else { self.replace().await }
    }

    /// A failure is logged and tried again, while the old certificate is served.
    pub async fn renew(mut self) -> Infallible {
        loop {
            let current = self.current.as_ref().expect("`obtain` has succeeded");
            let (due, life) = (current.renewal(), current.life());
            while let Ok(left) = due.duration_since(SystemTime::now()) {
                sleep(left.min(NAP_MAX)).await;
            }
            let pause = (life / PAUSES_A_LIFE).clamp(PAUSE_MIN, PAUSE_MAX);
            if let Err(error) = self.replace().await {
                tracing::error!("the certificate is not renewed, next try in {pause:.0?}: {error}");
            }
            // After a success too: by a wrong clock, a new certificate may be due at once.
            sleep(pause).await;
        }
    }

    async fn replace(&mut self) -> Result<(), Error> {
        let Self { settings, folder, client, resolver, .. } = &*self;
        let ordering = timeout(ORDER_TIMEOUT, order::place(settings, folder, client, resolver));
        let ordered = ordering.await.unwrap_or(Err(order::Failure::Timeout));
        resolver.set_challenge(None);
        let pem = ordered.map_err(|failure| failure.into_error(settings))?;
        let certificate = Certificate::parse(&pem)
            .map_err(|cause| order::Failure::Authority(cause).into_error(settings))?;
        // Stored first, so that a restart finds what clients have seen. A full disk is still no
        // reason to serve an old one.
        if let Err(error) = folder.set_certificate(&pem) {
            tracing::error!(
                "the new certificate is served, and will be lost at a restart: {error}"
            );
        }
        tracing::info!(life = ?certificate.life(), "got a certificate");
        self.present(certificate);
        Ok(())
    }

    fn present(&mut self, certificate: Certificate) {
        self.resolver.set_certificate(certificate.key());
        self.current = Some(certificate);
    }
}
