// What the benchmarks leave in a page, between one `evaluate` and the next.

import type { Cairn } from "../../web/cairn.js";

declare global {
  var cairn: Cairn;
  var onPhase: (name: string) => void;
  /** Milliseconds from opening the page to holding its world, or null if it never did. */
  var held: Promise<number | null>;
  var file: Uint8Array;
  var connection: RTCPeerConnection;
  var channel: { send(bytes: Uint32Array<ArrayBuffer>): void };
  /** When each numbered message or edit left or arrived, in Unix milliseconds. */
  var times: number[];
  /** When each page of a snapshot arrived. */
  var pageTimes: number[];
  var isStopped: boolean;
}
