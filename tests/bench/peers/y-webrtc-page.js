// @ts-check
// A page that shares a map by y-webrtc. Its address names the room and the signaling server.

import { WebrtcProvider } from "y-webrtc";
import * as Y from "yjs";

const PATIENCE_MS = 10_000;

const given = Object.fromEntries(new URLSearchParams(location.search));
const doc = new Y.Doc();
const map = doc.getMap("voxels");

if (given.role === "host") {
  /** @type {number[]} */
  const writes = await (await fetch(`writes?${given.voxels}`)).json();
  doc.transact(() => {
    for (let at = 0; at < writes.length; at += 4) {
      map.set(writes.slice(at, at + 3).join(), writes[at + 3]);
    }
  });
}
// Its default ICE servers are public ones.
const peerOpts = { config: { iceServers: [] } };
new WebrtcProvider(given.room, doc, { signaling: [given.signaling], peerOpts });

self.held = new Promise((resolve) => {
  const check = () => map.size === Number(given.voxels) && resolve(performance.now());
  map.observe(check);
  check();
  setTimeout(resolve, PATIENCE_MS, null);
});
