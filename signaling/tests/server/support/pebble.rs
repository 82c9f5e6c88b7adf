//! Pebble, Let's Encrypt's authority for tests, with a DNS server in which every name is 127.0.0.1.
//! It takes fixed ports, so it is for the private network alone. The `cairn` crate uses it too.

use std::fs;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

pub struct Pebble {
    /// Where it looks for the domain, as a real one looks at port 443.
    pub checked_port: u16,
    folder: PathBuf,
    processes: Vec<Child>,
}

impl Pebble {
    /// Takes five ports from `checked_port` up. Its files go into `folder`.
    pub fn start(folder: &Path, checked_port: u16, certificate_seconds: u32) -> Self {
        let mut pebble = Self { checked_port, folder: folder.into(), processes: Vec::new() };
        let [api, management, dns, dns_management] = [1, 2, 3, 4].map(|it| pebble.address(it));
        // Started again, it must be trusted as before.
        if !pebble.root_file().exists() {
            let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
            fs::write(pebble.root_file(), made.cert.pem()).unwrap();
            fs::write(folder.join("pebble.key"), made.signing_key.serialize_pem()).unwrap();
        }
        let config = json!({"pebble": {
            "listenAddress": api, "managementListenAddress": management, "tlsPort": checked_port,
            "certificate": "pebble.pem", "privateKey": "pebble.key",
            "certificateValidityPeriod": certificate_seconds,
        }});
        fs::write(folder.join("pebble.json"), config.to_string()).unwrap();
        let only_dns = ["-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6="];
        let addresses = ["-dns01", &dns, "-management", &dns_management];
        pebble.spawn("pebble-challtestsrv", &[only_dns, addresses].concat());
        pebble.spawn("pebble", &["-strict", "-config", "pebble.json", "-dnsserver", &dns]);

        let start = Instant::now();
        while ![&api, &management, &dns_management].iter().all(|it| TcpStream::connect(it).is_ok())
        {
            assert!(start.elapsed() < Duration::from_secs(30), "pebble does not start");
            std::thread::sleep(Duration::from_millis(10));
        }
        pebble
    }

    /// The port that lies this far above the checked one.
    pub fn address(&self, offset: u16) -> String {
        format!("127.0.0.1:{}", self.checked_port + offset)
    }

    /// It vouches for Pebble's own HTTPS.
    pub fn root_file(&self) -> PathBuf {
        self.folder.join("pebble.pem")
    }

    /// What makes a server get its certificate for `cairn.test` here.
    pub fn flags(&self) -> Vec<String> {
        vec![
            "--acme=cairn.test".into(),
            format!("--acme-directory=https://{}/dir", self.address(1)),
            format!("--acme-data={}", self.folder.join("acme").display()),
            format!("--acme-root={}", self.root_file().display()),
            format!("--listen={}", self.address(0)),
        ]
    }

    fn spawn(&mut self, program: &str, words: &[&str]) {
        let mut command = Command::new(program);
        command.args(words).current_dir(&self.folder).stdout(Stdio::null()).stderr(Stdio::null());
        // No chance delays or refusals, and every order is checked anew.
        command.envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0")]);
        command.env("PEBBLE_AUTHZREUSE", "0");
        self.processes.push(command.spawn().expect("Debian's package pebble is installed"));
    }
}

impl Drop for Pebble {
    fn drop(&mut self) {
        for process in &mut self.processes {
            process.kill().and_then(|()| process.wait()).unwrap();
        }
    }
}
