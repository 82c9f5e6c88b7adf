//! Which of the app's addresses to give a friend, and who can open it.

use std::net::IpAddr;

use cairn_net::Welcome;

/// Who can open an address, from fewest to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Only this computer.
    Computer,
    /// Only this network.
    Network,
    /// Anyone.
    Internet,
}

impl Reach {
    /// Judges by the host alone.
    pub fn of(url: &str) -> Self {
        let host = cairn_net::host_of(url).trim_matches(['[', ']']).trim_end_matches('.');
        let is_under =
            |domain: &str| host.strip_suffix(domain).is_some_and(|rest| rest.ends_with('.'));
        match host.parse::<IpAddr>().map(|ip| ip.to_canonical()) {
            Ok(ip) if ip.is_loopback() || ip.is_unspecified() => Self::Computer,
            // 100.64/10 is where carriers and mesh VPNs put their users.
            Ok(IpAddr::V4(ip))
                if ip.is_private()
                    || ip.is_link_local()
                    || matches!(ip.octets(), [100, 64..128, ..]) =>
            {
                Self::Network
            }
            Ok(IpAddr::V6(ip)) if ip.is_unique_local() || ip.is_unicast_link_local() => {
                Self::Network
            }
            Ok(_) => Self::Internet,
            Err(_) if host == "localhost" || is_under("localhost") => Self::Computer,
            Err(_)
                if !host.contains('.')
                    || ["local", "lan", "internal", "home.arpa"].into_iter().any(is_under) =>
            {
                Self::Network
            }
            Err(_) => Self::Internet,
        }
    }
}

/// The address that the most people can open. Of equals, it is the page's own.
pub fn to_share(page: &str, welcome: Option<&Welcome>) -> String {
    let offered = welcome.into_iter().flat_map(|welcome| [&welcome.lan_url, &welcome.public_url]);
    let is_web = |url: &&str| url.starts_with("http://") || url.starts_with("https://");
    let offered = offered.filter_map(Option::as_deref).filter(is_web);
    offered.chain([page]).max_by_key(|url| Reach::of(url)).unwrap_or(page).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_are_told_apart() {
        let cases = [
            (
                Reach::Computer,
                "localhost:3536 a.localhost 127.0.0.1:1 127.9.9.9 [::1]:3536 0.0.0.0:3536",
            ),
            (Reach::Network, "10.77.0.1 192.168.1.5:3536 172.31.0.1 169.254.1.1 100.100.1.1"),
            (Reach::Network, "[fd12::1]:80 [fe80::1] attic attic.local:3536 nas.home.arpa"),
            (
                Reach::Internet,
                "example.org 172.32.0.1 100.128.0.1 [2001:db8::1] plan.example notlocal.org",
            ),
        ];
        for (reach, hosts) in cases {
            for host in hosts.split(' ') {
                assert_eq!(Reach::of(&format!("http://{host}/play/")), reach, "{host}");
            }
        }
    }

    #[test]
    fn the_widest_address_is_shared() {
        let (local, lan, public) =
            ("http://localhost:1/", "http://10.0.0.2:1/", "https://example.org/");
        let mut welcome = Welcome { lan_url: Some(lan.into()), ..Welcome::default() };
        assert_eq!(to_share(local, None), local);
        assert_eq!(to_share(local, Some(&welcome)), lan);
        welcome.public_url = Some(public.into());
        assert_eq!(to_share(local, Some(&welcome)), public);
        assert_eq!(to_share(lan, Some(&welcome)), public);
        assert_eq!(
            to_share("https://static.example/c/", Some(&welcome)),
            "https://static.example/c/"
        );
    }
}
