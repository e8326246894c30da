// Starts the console.

import { get, session } from "./api.js";
import { letIn } from "./door.js";
import { keepFeeding } from "./feed.js";
import { startRouting } from "./router.js";
import { shell } from "./shell.js";

session.renew = letIn;
await letIn();

const { node, ...frame } = shell();
document.body.prepend(node);
keepFeeding();

if (!location.hash) {
  const guide = await get("/api/guide").catch(() => ({ finished: true }));
  history.replaceState(null, "", guide.finished ? "#/live" : "#/guide");
}
startRouting(frame);
