// More machines, each in a network namespace of its own, inside the tests' private network.
//
//   host ───────────────┐
//   host ── NAT router ─┴─ bridge, 10.88.0.1: the "internet", where the servers listen
//
// No link gets an IPv6 address. One would come a second late, and Chromium fails every request
// that is under way when the network changes.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";

export const INTERNET_HOST = "10.88.0.1";

/** Runs a shell script in the namespace of a process, or in our own. */
function shell(pid, script) {
  const command = [...(pid ? ["nsenter", "--net", "--target", pid] : []), "sh", "-ec", script];
  return execFileSync(command[0], command.slice(1), { encoding: "utf8" });
}

export function internet(t) {
  const [holders, cables] = [[], []];
  shell(
    null,
    `ip link add internet type bridge
     ip address add ${INTERNET_HOST}/24 dev internet
     ip link set internet addrgenmode none
     ip link set internet up`,
  );
  t.after(() => {
    for (const name of [...cables, "internet"]) shell(null, `ip link delete ${name}`);
    for (const holder of holders) holder.kill();
  });

  /** A namespace lasts as long as a process in it, and this one ends with its input. */
  async function namespace() {
    const holder = spawn("unshare", ["--net", "sh", "-c", "ip link set lo up; echo; exec cat"]);
    holders.push(holder);
    await once(holder.stdout, "data");
    return String(holder.pid);
  }

  function configure(pid, address, gateway) {
    const up = `ip link set eth0 up; ip route replace default via ${gateway}`;
    shell(pid, `ip link set eth0 addrgenmode none; ip address add ${address}/24 dev eth0; ${up}`);
    return {
      pid,
      address,
      unplug: () => shell(pid, "ip link set eth0 down"),
      plugIn: () => shell(pid, up),
      /** Drops packets in both directions that match any of these nftables expressions. */
      block(...matches) {
        const rules = matches.map((match) => `${match} drop;`).join(" ");
        const chain = (hook) => `chain ${hook} { type filter hook ${hook} priority 0; ${rules} };`;
        shell(pid, `nft 'table inet block { ${chain("input")} ${chain("output")} }'`);
      },
      unblock: () => shell(pid, "nft delete table inet block"),
    };
  }

  /** A machine with a public address. */
  async function host() {
    const [pid, cable] = [await namespace(), `cable${cables.length}`];
    cables.push(cable);
    shell(
      null,
      `ip link add ${cable} type veth peer name eth0 netns ${pid}
       ip link set ${cable} addrgenmode none
       ip link set ${cable} master internet up`,
    );
    return configure(pid, `10.88.0.${10 + cables.length}`, INTERNET_HOST);
  }

  /** A machine behind a home router, which lets in only answers to what went out. */
  async function hostBehindNat() {
    const [router, pid] = [await host(), await namespace()];
    const home = `192.168.${cables.length}`;
    shell(
      router.pid,
      `ip link add lan type veth peer name eth0 netns ${pid}
       ip address add ${home}.1/24 dev lan
       ip link set lan up
       echo 1 > /proc/sys/net/ipv4/ip_forward
       nft 'table ip home {
         chain out { type nat hook postrouting priority srcnat; oifname eth0 masquerade; }
         chain through { type filter hook forward priority 0; iifname eth0 ct state new drop; }
         chain in { type filter hook input priority 0; iifname eth0 drop; }
       }'`,
    );
    return configure(pid, `${home}.2`, `${home}.1`);
  }

  return { host, hostBehindNat };
}
