//! The address at which others on the same network reach this machine. Nothing is sent to find it.

use std::net::{IpAddr, Ipv4Addr};

/// Interfaces that lead only to containers and virtual machines.
const BRIDGE_PREFIXES: [&str; 11] = [
    "docker",
    "br-",
    "veth",
    "vEthernet",
    "virbr",
    "vmnet",
    "vboxnet",
    "cni",
    "podman",
    "lxc",
    "lxd",
];
/// A VPN often has the default route, but the friends in the room are not on it.
const TUNNEL_PREFIXES: [&str; 5] = ["tun", "utun", "wg", "tailscale", "ppp"];

/// Looked up afresh each time, since a laptop changes networks.
pub(crate) fn address(listener: IpAddr) -> Option<IpAddr> {
    if !listener.is_unspecified() {
        return (!listener.is_loopback()).then_some(listener);
    }
    let interfaces = if_addrs::get_if_addrs().ok()?.into_iter().filter_map(|interface| {
        let IpAddr::V4(ip) = interface.ip() else { return None };
        Some((interface.name, ip))
    });
    // Other systems have no such file, and the choice goes by name and address alone.
    let routes = std::fs::read_to_string("/proc/net/route").unwrap_or_default();
    choose(interfaces, default_interface(&routes)).map(IpAddr::V4)
}

fn default_interface(routes: &str) -> Option<&str> {
    let defaults =
        routes.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [name, "00000000", _, _, _, _, metric, "00000000", ..] => {
                Some((metric.parse::<u32>().ok()?, name))
            }
            _ => None,
        });
    defaults.min().map(|(_, name)| name)
}

fn choose(
    interfaces: impl Iterator<Item = (String, Ipv4Addr)>,
    default: Option<&str>,
) -> Option<Ipv4Addr> {
    let is_default = |name: &str| Some(name) == default;
    let is_any = |name: &str, prefixes: &[&str]| prefixes.iter().any(|p| name.starts_with(p));
    interfaces
        .filter(|(_, ip)| !ip.is_loopback() && !ip.is_link_local())
        .filter(|(name, _)| is_default(name) || !is_any(name, &BRIDGE_PREFIXES))
        .min_by_key(|(name, ip)| {
            (is_any(name, &TUNNEL_PREFIXES), !is_default(name), !ip.is_private())
        })
        .map(|(_, ip)| ip)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(interfaces: &[(&str, [u8; 4])], default: Option<&str>) -> Option<[u8; 4]> {
        let interfaces = interfaces.iter().map(|&(name, ip)| (name.to_owned(), ip.into()));
        choose(interfaces, default).map(|ip| ip.octets())
    }

    #[test]
    fn the_default_route_wins_unless_it_is_a_tunnel() {
        let all = [("wg0", [10, 9, 0, 2]), ("eth0", [10, 0, 0, 2]), ("wlan0", [192, 168, 1, 5])];
        assert_eq!(chosen(&all, Some("wlan0")), Some([192, 168, 1, 5]));
        assert_eq!(chosen(&all, Some("wg0")), Some([10, 0, 0, 2]));
    }

    #[test]
    fn loopback_and_container_bridges_are_no_use_to_a_friend() {
        assert_eq!(chosen(&[("lo", [127, 0, 0, 1]), ("docker0", [172, 17, 0, 1])], None), None);
    }

    #[test]
    fn the_default_route_with_the_least_metric_counts() {
        let routes = "Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT\n\
                      wlan0 00000000 0101A8C0 0003 0 0 600 00000000 0 0 0\n\
                      eth0 00000000 0100000A 0003 0 0 100 00000000 0 0 0\n\
                      docker0 000011AC 00000000 0001 0 0 0 0000FFFF 0 0 0\n";
        assert_eq!(default_interface(routes), Some("eth0"));
    }
}
