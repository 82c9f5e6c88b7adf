// Scripts that run in a page before the app does, to watch it from outside.

/** Keeps a weak reference to every real RTCPeerConnection, in `window.connections`. */
export function trackConnections() {
  window.connections = [];
  window.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(config) {
      super(config);
      window.connections.push(new WeakRef(this));
    }
  };
}

/** Keeps a weak reference to every data channel's message handler, in `window.handlers`. */
export function trackHandlers() {
  window.handlers = [];
  const property = Object.getOwnPropertyDescriptor(RTCDataChannel.prototype, "onmessage");
  Object.defineProperty(RTCDataChannel.prototype, "onmessage", {
    ...property,
    set(handler) {
      if (handler) window.handlers.push(new WeakRef(handler));
      property.set.call(this, handler);
    },
  });
}

/** The candidates at both ends of a page's one open connection. Needs `trackConnections`. */
export function candidatesInUse(page) {
  return page.evaluate(async () => {
    const all = window.connections.map((reference) => reference.deref());
    const stats = await all.find((one) => one?.connectionState === "connected").getStats();
    const transport = [...stats.values()].find(({ type }) => type === "transport");
    const pair = stats.get(transport.selectedCandidatePairId);
    return [pair.localCandidateId, pair.remoteCandidateId].map((id) => stats.get(id));
  });
}

/** Resolves `window.joinMs` with the time from reaching the server to holding the world. */
export function timeJoin() {
  const opened = new Promise((resolve) => {
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url);
        this.addEventListener("open", () => resolve(performance.now()));
      }
    };
  });
  window.joinMs = opened.then(async (start) => {
    while (!(await cairn.status()).complete) await new Promise((wake) => setTimeout(wake, 20));
    return Math.round(performance.now() - start);
  });
}
