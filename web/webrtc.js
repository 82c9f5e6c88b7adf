// Stands between matchbox_socket and the browser's RTCPeerConnection.
//
// Left alone, matchbox waits for all ICE gathering (40 s with one silent STUN server), takes only
// one ICE server, panics when the browser rejects a signal, and never lets go of a connection, of
// which Chromium allows 500, or of its event handlers. It is given a token in place of an ICE URL,
// and gets a stand-in.

import { freeForgotten } from "./closures.js";

/** @type {Map<string, StandIn>} */
const standIns = new Map();

/** @type {typeof RTCPeerConnection | undefined} */
let Native;

/** @type {() => Promise<never>} */
const never = () => new Promise(() => {});

/** The members of RTCPeerConnection that matchbox uses. */
class StandIn {
  /** Says "complete" at once. Candidates follow the offer as they are found. */
  iceGatheringState = "complete";
  iceConnectionState = "new";
  /** @type {unknown} */
  onicecandidate;
  /** @type {unknown} */
  oniceconnectionstatechange;

  /** @type {RTCPeerConnection | undefined} */
  #connection;
  /** @type {RTCDataChannel[]} */
  #channels = [];
  /** @type {unknown[]} Those that closing has taken off the channels. */
  #handlers = [];
  /** @type {((candidate?: string) => void) | undefined} */
  #onNews;

  /**
   * @param {RTCPeerConnection} connection
   * @param {(candidate?: string) => void} onNews
   */
  constructor(connection, onNews) {
    this.#connection = connection;
    this.#onNews = onNews;
    connection.onicecandidate = ({ candidate }) => {
      if (candidate?.candidate) this.#onNews?.(JSON.stringify(candidate));
    };
    connection.onconnectionstatechange = () => {
      if (connection.connectionState === "failed") this.#onNews?.();
    };
  }

  get localDescription() {
    return this.#connection?.localDescription;
  }

  /**
   * @param {string} label
   * @param {RTCDataChannelInit} options
   */
  createDataChannel(label, options) {
    const channel = this.#connection?.createDataChannel(label, options);
    if (channel) this.#channels.push(channel);
    return channel;
  }

  createOffer() {
    return this.#orFail(this.#connection?.createOffer());
  }

  createAnswer() {
    return this.#orFail(this.#connection?.createAnswer());
  }

  /** @param {RTCSessionDescriptionInit} description */
  setLocalDescription(description) {
    return this.#orFail(this.#connection?.setLocalDescription(description));
  }

  /** @param {RTCSessionDescriptionInit} description */
  setRemoteDescription(description) {
    return this.#orFail(this.#connection?.setRemoteDescription(description));
  }

  /** @param {RTCIceCandidateInit} [candidate] */
  async addIceCandidate(candidate) {
    try {
      await this.#connection?.addIceCandidate(candidate);
    } catch {
      // The other candidates may still connect.
    }
  }

  /** matchbox polls this for a figure that Cairn does not use. */
  async getStats() {
    return new Map();
  }

  close() {
    for (const channel of this.#channels.splice(0)) {
      this.#handlers.push(channel.onopen, channel.onmessage, channel.onerror, channel.onclose);
      channel.onopen = channel.onmessage = channel.onerror = channel.onclose = null;
    }
    this.#connection?.close();
    this.#connection = this.#onNews = undefined;
  }

  /** Closes it, and gives every handler that matchbox has left on it. */
  takeHandlers() {
    this.close();
    return [...this.#handlers.splice(0), this.onicecandidate, this.oniceconnectionstatechange];
  }

  /**
   * Turns a rejection into the end of the call, and leaves matchbox waiting until it is dropped.
   * @template T
   * @param {Promise<T> | undefined} step
   */
  #orFail(step) {
    return (step ?? never()).catch(() => {
      this.#onNews?.();
      return never();
    });
  }
}

/** @param {typeof RTCPeerConnection} Base */
function install(Base) {
  globalThis.RTCPeerConnection = new Proxy(Base, {
    construct(target, [config], newTarget) {
      const standIn = standIns.get(config?.iceServers?.[0]?.urls?.[0]);
      return standIn ?? Reflect.construct(target, [config], newTarget);
    },
  });
  return Base;
}

/**
 * Makes the connection that matchbox will get for `token`.
 * @param {string} token
 * @param {string} iceServers JSON of `RTCIceServer[]`.
 * @param {(candidate?: string) => void} onNews Gets each candidate, and nothing on failure.
 * @returns {boolean} Whether this browser could.
 */
export function prepare(token, iceServers, onNews) {
  if (!globalThis.RTCPeerConnection) return false;
  Native ??= install(globalThis.RTCPeerConnection);
  // With a server that the browser refuses, peers on one network can still connect.
  for (const config of [{ iceServers: JSON.parse(iceServers) }, {}]) {
    try {
      standIns.set(token, new StandIn(new Native(config), onNews));
      return true;
    } catch (error) {
      console.warn("Cairn could not set up WebRTC:", error);
    }
  }
  return false;
}

/** @param {string} token */
export function close(token) {
  standIns.get(token)?.close();
}

/**
 * Frees what matchbox has left behind. Its socket must have been dropped.
 * @param {string} token
 * @param {import("./closures.js").Exports} exports
 */
export function release(token, exports) {
  freeForgotten(standIns.get(token)?.takeHandlers() ?? [], exports);
  standIns.delete(token);
}
