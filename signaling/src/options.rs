//! The flags and environment variables that `cairn serve` and `cairn-signaling` share.

use std::env;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::builder::{ArgPredicate, BoolishValueParser};
use clap::value_parser;
use ipnet::IpNet;
use tracing::level_filters::LevelFilter;

use crate::acme::LETS_ENCRYPT;
use crate::{
    Acme, Config, DirectoryUrl, Domain, Error, Limits, PublicUrl, Rate, StunUrl, Tls, Turn, TurnUrl,
};

/// The server's command line.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// The address and port to listen on; port 0 picks a free one
    #[arg(long, env = "CAIRN_LISTEN", value_name = "ADDR", default_value = "0.0.0.0:3536")]
    #[arg(value_parser = parse_address)]
    #[arg(default_value_if("acme", ArgPredicate::IsPresent, "0.0.0.0:443"))]
    listen: SocketAddr,

    /// Where friends find the app, when that is through a proxy or a tunnel
    #[arg(long, env = "CAIRN_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,

    /// The UDP address of the server's own STUN, if not the same as --listen
    #[arg(long, env = "CAIRN_STUN_LISTEN", value_name = "ADDR", value_parser = parse_address)]
    stun_listen: Option<SocketAddr>,

    /// Another STUN server to offer, as stun:HOST:PORT (repeatable)
    #[arg(long, env = "CAIRN_STUN", value_name = "URL", value_delimiter = ',')]
    stun: Vec<StunUrl>,

    /// A TURN server to offer, as turn:HOST:PORT (repeatable)
    #[arg(long, env = "CAIRN_TURN", value_name = "URL", value_delimiter = ',')]
    #[arg(requires = "turn_secret_file")]
    turn: Vec<TurnUrl>,

    /// A file that holds the TURN server's static-auth-secret
    #[arg(long, env = "CAIRN_TURN_SECRET_FILE", value_name = "FILE", requires = "turn")]
    turn_secret_file: Option<PathBuf>,

    /// Serve HTTPS with this PEM certificate chain
    #[arg(long, env = "CAIRN_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The PEM private key of that certificate
    #[arg(long, env = "CAIRN_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// Serve HTTPS on port 443, and get and renew a certificate for this domain. This accepts the
    /// authority's terms
    #[arg(long, env = "CAIRN_ACME", value_name = "DOMAIN")]
    #[arg(conflicts_with_all = ["tls_cert", "tls_key"])]
    acme: Option<Domain>,

    /// Where the certificate is kept [default: ~/.local/state/cairn/acme]
    #[arg(long, env = "CAIRN_ACME_DATA", value_name = "DIR", requires = "acme")]
    acme_data: Option<PathBuf>,

    /// The certificate authority
    #[arg(long, env = "CAIRN_ACME_DIRECTORY", value_name = "URL", requires = "acme")]
    #[arg(default_value = LETS_ENCRYPT)]
    acme_directory: DirectoryUrl,

    /// Trust this PEM certificate for the authority's own HTTPS, in place of the system's
    #[arg(long, env = "CAIRN_ACME_ROOT", value_name = "FILE", requires = "acme")]
    acme_root: Option<PathBuf>,

    /// An address at which the authority can write to you
    #[arg(long, env = "CAIRN_ACME_EMAIL", value_name = "ADDRESS", requires = "acme")]
    acme_email: Option<String>,

    /// Do not carry traffic for peers that WebRTC cannot connect
    #[arg(long, env = "CAIRN_NO_RELAY", value_parser = BoolishValueParser::new())]
    no_relay: bool,

    /// Believe X-Forwarded-For from this address or network (repeatable)
    #[arg(long, env = "CAIRN_TRUSTED_PROXY", value_name = "NET", value_delimiter = ',')]
    #[arg(value_parser = parse_network)]
    trusted_proxy: Vec<IpNet>,

    /// Let this address or network read /metrics, besides this machine (repeatable)
    #[arg(long, env = "CAIRN_METRICS_FROM", value_name = "NET", value_delimiter = ',')]
    #[arg(value_parser = parse_network)]
    metrics_from: Vec<IpNet>,

    /// Let nobody read /metrics, for a tunnel whose visitors look like this machine
    #[arg(long, env = "CAIRN_NO_METRICS", value_parser = BoolishValueParser::new())]
    no_metrics: bool,

    /// What to log on standard error: off, error, warn, info or debug
    #[arg(long, env = "CAIRN_LOG", value_name = "LEVEL", default_value = "warn")]
    pub(crate) log: LevelFilter,

    /// Open WebSockets
    #[arg(long, env = "CAIRN_SOCKETS_MAX", value_name = "N", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().sockets_max, value_parser = value_parser!(u32).range(1..))]
    sockets_max: u32,

    /// Open WebSockets of one address, and also its HTTP connections
    #[arg(long, env = "CAIRN_PER_ADDRESS_MAX", value_name = "N", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().sockets_per_address_max)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    per_address_max: u32,

    /// Members of one room
    #[arg(long, env = "CAIRN_ROOM_SIZE_MAX", value_name = "N", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().room_size_max)]
    #[arg(value_parser = value_parser!(u32).range(2..=512))]
    room_size_max: u32,

    /// KiB a second that the relay carries, for all rooms together
    #[arg(long, env = "CAIRN_RELAY_KIB_MAX", value_name = "N", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().relay_total_rate.per_second / 1024)]
    #[arg(value_parser = value_parser!(u32).range(16..=i64::from(u32::MAX / 1024)))]
    relay_kib_max: u32,
}

impl Options {
    /// Reads the files that the options name.
    pub(crate) fn into_config(self) -> Result<Config, Error> {
        let tls_files = self.tls_cert.zip(self.tls_key);
        let relay_bytes = self.relay_kib_max * 1024;
        let acme = self.acme.map(|domain| {
            Ok(Acme {
                domain,
                folder: self.acme_data.map_or_else(default_acme_folder, Ok)?,
                directory: self.acme_directory,
                directory_root: self.acme_root,
                email: self.acme_email,
            })
        });
        Ok(Config {
            listen: self.listen,
            stun_listen: self.stun_listen,
            public_url: self.public_url,
            stun: self.stun,
            turn: self.turn_secret_file.map(|file| Turn::load(self.turn, &file)).transpose()?,
            tls: tls_files.map(|(chain, key)| Tls::load(&chain, &key)).transpose()?,
            acme: acme.transpose()?,
            metrics: !self.no_metrics,
            metrics_from: self.metrics_from,
            relay: !self.no_relay,
            trusted_proxies: self.trusted_proxy,
            limits: Limits {
                sockets_max: self.sockets_max,
                sockets_per_address_max: self.per_address_max,
                http_connections_per_address_max: self.per_address_max,
                room_size_max: self.room_size_max,
                relay_total_rate: Rate { per_second: relay_bytes, burst: relay_bytes },
                ..Limits::default()
            },
        })
    }
}

fn default_acme_folder() -> Result<PathBuf, Error> {
    let chosen = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let state = chosen.or_else(|| Some(env::home_dir()?.join(".local/state")));
    state.map(|state| state.join("cairn/acme")).ok_or_else(|| Error::AcmeFolder {
        path: "~/.local/state/cairn/acme".into(),
        source: std::io::Error::other("this user has no home folder"),
    })
}

fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.parse().map_err(|_| "write an IP address and a port, like 0.0.0.0:3536 or [::1]:3536")
}

fn parse_network(text: &str) -> Result<IpNet, &'static str> {
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "write an address or a network, like 127.0.0.1 or 10.0.0.0/8")
}
