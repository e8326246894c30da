// Sends one of the operator's commands, and shows the receipt.

import { post } from "../../api.js";
import { toast } from "../../kit/toast.js";

export async function command(name, values = {}) {
  toast((await post("/api/commands", { command: name, ...values })).reason);
}
