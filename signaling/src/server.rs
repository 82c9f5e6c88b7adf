//! Binding, accepting and shutting down.

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream, UdpSocket};
use tokio::time::{sleep, timeout};

use crate::acme::{CHALLENGE_PROTOCOL, Certifier};
use crate::state::State;
use crate::{Config, Error, PublicUrl, Tls, address, routes, stun};

/// How many free TCP ports to try, to find one whose UDP twin is free too.
const FREE_PORT_TRIES_MAX: u32 = 8;
/// A failed `accept` usually means no file is left, and would fail again at once.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(250);
/// hyper panics at a smaller buffer.
const REQUEST_HEAD_BYTES_MIN: u32 = 8192;

/// A server that is listening. Clients wait until [`serve`](Self::serve) runs.
pub struct Server {
    listener: TcpListener,
    /// Plain HTTP, for peers in this process.
    loopback: Option<TcpListener>,
    stun: Option<UdpSocket>,
    certifier: Option<Certifier>,
    state: Arc<State>,
}

/// What those who come to one listener get.
#[derive(Clone)]
struct Door {
    tls: Option<Tls>,
    /// `None` while only a certificate authority is expected, which needs no more than a handshake.
    router: Option<Router>,
}

impl Server {
    /// Binds the TCP address and, if it can, the same UDP address for STUN.
    ///
    /// With [`Config::acme`], it ends once there is a certificate, and its domain is the public
    /// address unless another is given.
    pub async fn bind(mut config: Config) -> Result<Self, Error> {
        let mut certifier = config.acme.clone().map(Certifier::open).transpose()?;
        if let Some((acme, certifier)) = config.acme.as_ref().zip(certifier.as_ref()) {
            let url = format!("https://{}/", acme.domain.as_str());
            config.public_url.get_or_insert(url.parse().expect("a domain is a host"));
            config.tls = Some(certifier.tls());
        }
        let refused = |flag, address| move |source| Error::Listen { address, flag, source };
        let mut tries = 0;
        let (listener, address, stun) = loop {
            let (listener, address) =
                listen(config.listen).await.map_err(refused("--listen", config.listen))?;
            let stun = UdpSocket::bind(config.stun_listen.unwrap_or(address)).await;
            tries += 1;
            match (stun, config.stun_listen) {
                (Ok(stun), _) => break (listener, address, Some(stun)),
                (Err(error), Some(asked)) => return Err(refused("--stun-listen", asked)(error)),
                (Err(_), None) if config.listen.port() == 0 && tries < FREE_PORT_TRIES_MAX => {}
                (Err(error), None) => {
                    tracing::warn!(%error, "no STUN: free UDP {address}, or set --stun-listen");
                    break (listener, address, None);
                }
            }
        };
        let stun_port = stun.as_ref().and_then(|stun| stun.local_addr().ok()).map(|at| at.port());
        let state = Arc::new(State::new(config, address, stun_port));
        if let Some(certifier) = &mut certifier {
            let door = Door { tls: state.config.tls.clone(), router: None };
            tokio::select! {
                obtained = certifier.obtain() => obtained?,
                never = accept(&listener, door, &state) => match never {},
            }
        }
        Ok(Self { listener, loopback: None, stun, certifier, state })
    }

    /// Opens a second port, on loopback and without TLS, and gives its signaling address. A peer
    /// in this process then needs neither the public name nor trust in the certificate.
    #[doc(hidden)]
    pub async fn open_loopback(&mut self) -> io::Result<String> {
        let (listener, address) = listen(([127, 0, 0, 1], 0).into()).await?;
        self.loopback = Some(listener);
        Ok(format!("ws://{address}/signal/"))
    }

    /// The TCP address, with the port that was really bound.
    pub fn address(&self) -> SocketAddr {
        self.state.address
    }

    /// Whether its certificate is for the public address alone, so that no other will do.
    #[doc(hidden)]
    pub fn has_one_name(&self) -> bool {
        self.certifier.is_some()
    }

    /// The address to open on this machine.
    pub fn local_url(&self) -> String {
        match self.state.address.ip() {
            ip if ip.is_unspecified() => self.state.url_at("localhost"),
            ip => self.state.url_at(&address::host(ip)),
        }
    }

    /// The address for others on the same network, if they can reach the listener.
    pub fn lan_url(&self) -> Option<String> {
        self.state.lan_url()
    }

    /// The address for everybody, if one was given.
    pub fn public_url(&self) -> Option<&str> {
        self.state.config.public_url.as_ref().map(PublicUrl::as_str)
    }

    /// Serves until `stop` ends, then closes every socket properly and frees the ports.
    ///
    /// `app` answers every path but `/signal/ROOM`, `/healthz` and `/metrics`.
    pub async fn serve(self, app: Router, stop: impl Future<Output = ()>) {
        let Self { listener, loopback, stun, certifier, state } = self;
        let router = routes::router(state.clone()).fallback_service(app);
        if let Some(socket) = stun {
            let answering = stun::answer(socket, state.clone());
            state.tasks.spawn(state.stopping.clone().run_until_cancelled_owned(answering));
        }
        if let Some(certifier) = certifier {
            state.tasks.spawn(state.stopping.clone().run_until_cancelled_owned(certifier.renew()));
        }
        if let Some(listener) = loopback {
            let (door, shared) = (Door { tls: None, router: Some(router.clone()) }, state.clone());
            let accepting = async move { accept(&listener, door, &shared).await };
            state.tasks.spawn(state.stopping.clone().run_until_cancelled_owned(accepting));
        }
        tracing::info!(address = %state.address, "listening");
        let door = Door { tls: state.config.tls.clone(), router: Some(router) };
        tokio::select! {
            never = accept(&listener, door, &state) => match never {},
            () = stop => drop(listener),
        }
        tracing::info!(sockets = state.sockets.count(), "stopping");
        state.stopping.cancel();
        state.tasks.close();
        let _ = timeout(state.config.limits.close_timeout, state.tasks.wait()).await;
    }
}

async fn listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let listener = TcpListener::bind(address).await?;
    let bound = listener.local_addr()?;
    Ok((listener, bound))
}

async fn accept(listener: &TcpListener, door: Door, state: &Arc<State>) -> Infallible {
    loop {
        let (stream, peer) = match listener.accept().await {
            Ok((stream, peer)) => (stream, peer.ip().to_canonical()),
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(ACCEPT_RETRY_DELAY).await;
                continue;
            }
        };
        let is_proxy = address::is_trusted(peer, &state.config.trusted_proxies);
        let Ok(pass) = state.http_connections.enter((!is_proxy).then_some(peer)) else {
            state.counters.refused_connections.add(1);
            continue;
        };
        let serving = serve_connection(stream, peer, door.clone(), state.clone());
        state.tasks.spawn(async move {
            serving.await;
            drop(pass);
        });
    }
}

async fn serve_connection(stream: TcpStream, peer: IpAddr, door: Door, state: Arc<State>) {
    // Relayed edits are small, and must not wait for a full packet.
    let _ = stream.set_nodelay(true);
    let Some(tls) = door.tls else {
        return serve_http(stream, peer, door.router, &state).await;
    };
    let handshake = timeout(state.config.limits.request_timeout, tls.acceptor.accept(stream));
    match state.stopping.run_until_cancelled(handshake).await {
        Some(Ok(Ok(stream))) => {
            let is_challenge = stream.get_ref().1.alpn_protocol() == Some(CHALLENGE_PROTOCOL);
            serve_http(stream, peer, door.router.filter(|_| !is_challenge), &state).await;
        }
        _ => tracing::debug!("no TLS handshake"),
    }
}

/// Ends when the connection closes or becomes a WebSocket. `axum::serve` would do, if it had a
/// timeout for clients that never finish a request.
async fn serve_http<S>(stream: S, peer: IpAddr, router: Option<Router>, state: &State)
where
    S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
{
    let Some(router) = router else { return };
    let limits = &state.config.limits;
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request| {
        request.extensions_mut().insert(ConnectInfo(peer));
        router.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits.request_timeout)
        .max_buf_size(limits.request_head_bytes_max.max(REQUEST_HEAD_BYTES_MIN) as usize)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    tokio::select! {
        _ = &mut connection => return,
        () = state.stopping.cancelled() => {}
        () = sleep(limits.http_connection_age_max) => {}
    }
    connection.as_mut().graceful_shutdown();
    let _ = timeout(limits.http_connection_age_max, connection).await;
}
