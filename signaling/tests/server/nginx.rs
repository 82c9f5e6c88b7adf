//! Two instances behind nginx with TLS, from the files in `deploy/` exactly as they are.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;

use tokio::net::{TcpSocket, TcpStream};
use tokio::process::{Child, Command};

use crate::support::{
    Certificate, Client, Process, Stream, command, get, metric, require_private_network, until,
};

const SITE: &str = include_str!("../../../deploy/nginx.conf");
const UNIT: &str = include_str!("../../../deploy/cairn@.service");
const NGINX_ADDRESS: &str = "127.0.0.1:443";
const ROOMS: u64 = 24;

/// Stands in for the distribution's own file, and keeps all that nginx writes in one folder.
const MAIN_CONFIGURATION: &str = "
    daemon off; master_process off; user root; pid nginx.pid; error_log error.log;
    events {}
    http {
        access_log access.log;
        client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
        uwsgi_temp_path tmp; scgi_temp_path tmp;
        include site.conf;
    }";

async fn start_instance(port: &str) -> Process {
    let flags = UNIT.lines().find_map(|line| line.split_once("cairn serve ")).unwrap().1;
    let flags = flags.replace("%i", port);
    Process::start(command().args(flags.split(' ')).env("CAIRN_PER_ADDRESS_MAX", "2")).await
}

async fn start_nginx(folder: &Path) -> Child {
    let main_file = folder.join("nginx.conf");
    fs::write(&main_file, MAIN_CONFIGURATION).unwrap();
    fs::write(folder.join("site.conf"), SITE).unwrap();
    let mut nginx = Command::new("nginx");
    nginx.args(["-e", "stderr", "-p"]).arg(folder).arg("-c").arg(main_file).kill_on_drop(true);
    let mut nginx = nginx.spawn().expect("nginx is on PATH");
    until(async || {
        assert_eq!(nginx.try_wait().unwrap(), None, "nginx refused the configuration");
        TcpStream::connect(NGINX_ADDRESS).await.is_ok()
    })
    .await;
    nginx
}

/// Each visitor has a loopback address of its own.
async fn visit(certificate: &Certificate, visitor: u64) -> impl Stream + use<> {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(format!("127.0.1.{visitor}:0").parse().unwrap()).unwrap();
    certificate.secure(socket.connect(NGINX_ADDRESS.parse().unwrap()).await.unwrap()).await
}

async fn meet(certificate: &Certificate, visitor: u64, room: &str) -> [Client; 2] {
    let join = async |room| Client::join(visit(certificate, visitor).await, room, &[]).await;
    // The query must not take part in the hash.
    let with_query = format!("{room}?cairn=1");
    let mut first = join(&*with_query).await.unwrap();
    let mut second = join(room).await.unwrap();
    first.expect_arrival(second.id).await;
    first.expect_to_reach(&mut second).await;
    [first, second]
}

#[tokio::test]
#[ignore = "needs nginx, and the private network of ./dev test"]
async fn rooms_spread_over_the_instances_and_outlive_one() {
    require_private_network();
    let folder = tempfile::tempdir().unwrap();
    let certificate = Certificate::write_to(&folder.path().join("cairn"));
    let (one, two) = (start_instance("3536").await, start_instance("3537").await);
    let _nginx = start_nginx(folder.path()).await;
    assert!(get(visit(&certificate, 1).await, "/healthz").await.ends_with("ok\n"));
    assert!(get(visit(&certificate, 1).await, "/metrics").await.starts_with("HTTP/1.1 404"));

    let mut members = Vec::new();
    for room in 1..=ROOMS {
        members.push(meet(&certificate, room, &format!("hidden-{room}")).await);
    }
    let rooms = [metric(one.address, "rooms").await, metric(two.address, "rooms").await];
    assert!(rooms[0] > 0 && rooms[1] > 0 && rooms[0] + rooms[1] == ROOMS, "{rooms:?}");

    // The limit is the visitor's, whoever it claims to be, and not the proxy's.
    let claim = [("x-forwarded-for", "192.0.2.1")];
    let third = Client::join(visit(&certificate, 1).await, "hidden-1", &claim).await;
    assert_eq!(third.err(), Some(429));

    drop(members);
    assert!(one.stop("TERM").await.status.success());
    until(async || metric(two.address, "sockets").await == 0).await;
    for room in 1..=ROOMS {
        meet(&certificate, room, &format!("hidden-{room}")).await;
    }

    let read_log = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let logs = read_log("access.log") + &read_log("error.log");
    assert!(logs.contains("/healthz") && !logs.contains("hidden"), "{logs}");
}
