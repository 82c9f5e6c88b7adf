// WebKitGTK, through plain WebDriver. It is Safari's engine, but not Safari.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { program } from "./browser.js";
import { until } from "./game.js";
import { startDisplay } from "./puppeteer.js";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Gives one page, with as much of Playwright's as the tests need. */
export async function launchWebKit(t) {
  const [display, port] = [await startDisplay(), await freePort()];
  const driver = spawn(program("WEBKIT_DRIVER", "WebKitWebDriver"), [`--port=${port}`], {
    // Its sandbox does not start within the private network's namespace.
    env: { ...process.env, DISPLAY: display.name, WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: "1" },
    stdio: "ignore",
  });
  let session = "";
  async function send(method, path, body) {
    const url = `http://127.0.0.1:${port}${session}${path}`;
    const { value } = await (await fetch(url, { method, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  t.after(async () => {
    await send("DELETE", "").catch(() => {});
    driver.kill();
    display.stop();
  });
  await until(() => send("GET", "/status").catch(() => false));
  session = `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
  await send("POST", "/timeouts", { script: 60_000 });
  return {
    async goto(url) {
      await send("POST", "/url", { url });
      await until(() =>
        this.evaluate((wanted) => location.href === wanted && "cairn" in window, url),
      );
    },
    evaluate: (run, given = null) =>
      send("POST", "/execute/sync", { script: `return (${run})(arguments[0])`, args: [given] }),
    screenshot: async () => Buffer.from(await send("GET", "/screenshot"), "base64"),
  };
}
