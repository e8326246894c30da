// Keeps part of a page fresh for as long as the page is shown.

import { pause } from "../api.js";

/** Resolves after the first refresh. A later failure is let pass: the alert bar reports a break. */
export async function keepFresh(refresh, everyMs, signal) {
  await refresh();
  (async () => {
    while (await pause(everyMs).then(() => !signal.aborted)) {
      if (!document.hidden) await refresh().catch(() => {});
    }
  })();
}
