// Pebble, Let's Encrypt's authority for tests, with a DNS server in which every name is 127.0.0.1.

import { spawn } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { get } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { run, scratch } from "./commands.js";
import { until } from "./game.js";

const [API, MANAGEMENT, DNS, DNS_MANAGEMENT] = [1, 2, 3, 4].map((it) => `127.0.0.1:1400${it}`);
/** No chance delays or refusals. */
const STEADY = { PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0" };

/**
 * Starts an authority that ends with the test, and checks domains on port 443. Gives the `flags`
 * with which a server uses it, and the `args` with which Chromium finds `domain` and trusts it.
 * @param {import("node:test").TestContext} t
 * @param {string} domain
 */
export async function startPebble(t, domain) {
  const children = [];
  t.after(() => {
    for (const child of children) child.kill("SIGKILL");
  });
  const cwd = await scratch(t);
  const start = (name, words) => {
    const options = { cwd, env: { ...process.env, ...STEADY } };
    children.push(spawn(name, words.split(/\s+/), { ...options, stdio: "ignore" }));
  };
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pebble
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false -keyout key -out root`;
  await run("openssl", request.split(/\s+/), { cwd });
  const pebble = {
    listenAddress: API,
    managementListenAddress: MANAGEMENT,
    tlsPort: 443,
    certificate: "root",
    privateKey: "key",
  };
  await writeFile(join(cwd, "pebble.json"), JSON.stringify({ pebble }));
  start(
    "pebble-challtestsrv",
    `-http01= -https01= -tlsalpn01= -defaultIPv6= -dns01 ${DNS} -management ${DNS_MANAGEMENT}`,
  );
  start("pebble", `-strict -config pebble.json -dnsserver ${DNS}`);

  const ca = await readFile(join(cwd, "root"));
  const read = async (url) => text((await once(get(url, { ca }), "response"))[0]);
  const answer = (ask) => until(() => ask().catch(() => null));
  await answer(() => fetch(`http://${DNS_MANAGEMENT}/`));
  await answer(() => read(`https://${API}/dir`));
  const issuer = await answer(() => read(`https://${MANAGEMENT}/intermediates/0`));
  const key = new X509Certificate(issuer).publicKey.export({ type: "spki", format: "der" });
  return {
    flags: [
      `--acme=${domain}`,
      `--acme-directory=https://${API}/dir`,
      `--acme-root=${join(cwd, "root")}`,
      `--acme-data=${join(cwd, "acme")}`,
    ],
    args: [
      `--host-resolver-rules=MAP ${domain} 127.0.0.1`,
      `--ignore-certificate-errors-spki-list=${createHash("sha256").update(key).digest("base64")}`,
    ],
  };
}
