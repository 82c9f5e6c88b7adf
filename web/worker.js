// Starts either worker. The page's first message brings the compiled module, and says which.

import { initSync, startWorker } from "./client.js";

addEventListener(
  "message",
  ({ data }) => {
    initSync({ module: data.module });
    startWorker(data);
  },
  { once: true },
);

// A panic in a future shows as a rejection. The page restarts a worker only on an error.
addEventListener("unhandledrejection", ({ reason }) => reportError(reason));
