// Starts either worker. The page sends it the compiled module, and then what to be.

import { initSync, startWorker } from "./client.js";

/** @param {(data: any) => void} handle */
const onNext = (handle) => addEventListener("message", ({ data }) => handle(data), { once: true });

onNext((module) => {
  initSync({ module });
  onNext(startWorker);
});

// A panic in a future shows as a rejection. The page restarts a worker only on an error.
addEventListener("unhandledrejection", ({ reason }) => reportError(reason));
