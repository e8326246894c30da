// Sends a file to the kiosk and follows the work that it starts, with a bar for both.

import { get, pause, post } from "../api.js";
import { fill, h } from "./dom.js";
import { percent } from "./format.js";
import { button, note } from "./parts.js";

const POLL_MS = 300;
const SENDING_SHARE = 0.3; // of the bar

export function jobBar() {
  const node = h(".job", { role: "status" });

  /** Resolves with the job's result. A failure is thrown, and the caller says what it means. */
  async function run(path, body) {
    const [words, bar] = [
      h("p.quiet", "Sending…"),
      h("progress", { max: 1, value: 0, "aria-label": "Progress" }),
    ];
    const onProgress = (share) => {
      bar.value = SENDING_SHARE * share;
      bar.title = `${percent(share)} sent`;
    };
    fill(node, words, bar);
    try {
      let job = await post(path, body, { onProgress });
      while (job.state === "working") {
        if (words.textContent !== job.step) fill(words, job.step);
        bar.value = SENDING_SHARE + (1 - SENDING_SHARE) * job.share;
        await pause(POLL_MS);
        // The work goes on through a break in the network, so go on asking.
        job = await get(`/api/jobs/${job.id}`).catch((error) =>
          error.status ? Promise.reject(error) : job,
        );
      }
      if (job.state === "failed") throw new Error(job.error);
      return job.result;
    } finally {
      fill(node);
    }
  }
  return { node, run, say: (tone, ...words) => fill(node, note(tone, words)) };
}

/** A button that asks for files, and gives `take` those chosen. */
export function filePicker(label, take, { look = "plain", ...attributes } = {}) {
  const input = h("input", { type: "file", hidden: true, ...attributes });
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = ""; // so that the same file can be chosen again, once corrected
    if (files.length) take(files);
  });
  return {
    input,
    node: h(
      "span",
      button(label, () => input.click(), { picture: "upload", look }),
      input,
    ),
  };
}
