// Requests to the kiosk. If the login has ended, it is asked for and the request is made again.

const UNREACHABLE =
  "The kiosk can’t be reached. What you typed is still here: check the Wi-Fi, and try again.";

export const isSecured = location.protocol === "https:";

export const session = {
  csrf: null,
  /** Set at start-up. It resolves once the operator has logged in. */
  renew: null,
};

/** `status` is 0 when nothing answered. The rest is the kiosk's own account: see docs/reference.md. */
export class Refusal extends Error {
  constructor(status, { error, ...details }) {
    super(error);
    Object.assign(this, details, { status });
  }
}

export const address = (path, query = {}) => {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
};

export const get = (path, query) => request("GET", address(path, query));
export const remove = (path, query) => request("DELETE", address(path, query));
export const post = (path, body, options) => request("POST", path, body, options);
export const put = (path, body) => request("PUT", path, body);
export const patch = (path, body) => request("PATCH", path, body);

export async function request(method, path, body, options = {}) {
  const sent = await exchange(method, path, body, options);
  if (sent.status === 401 || (sent.status === 403 && (await hasNewLogin()))) {
    if (sent.status === 401) await session.renew();
    return request(method, path, body, options);
  }
  if (sent.status === 0) throw new Refusal(0, { error: UNREACHABLE });
  const isJson = sent.getResponseHeader("Content-Type")?.includes("json");
  if (sent.status >= 400) {
    const unexplained = { error: `The kiosk had a problem (${sent.status}). Please try again.` };
    throw new Refusal(sent.status, isJson ? JSON.parse(await sent.response.text()) : unexplained);
  }
  if (!options.asFile) return JSON.parse(await sent.response.text());
  const name = sent.getResponseHeader("Content-Disposition")?.match(/filename="?([^";]+)/)?.[1];
  return new File([sent.response], name ?? "usher", { type: sent.response.type });
}

/** Fetches a file for the browser to save. A plain link would save a refusal in its place. */
export async function download(path, method = "GET") {
  const file = await request(method, path, undefined, { asFile: true });
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: file.name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function socket(path) {
  const opened = new WebSocket(location.origin.replace("http", "ws") + path);
  opened.binaryType = "arraybuffer";
  return opened;
}

/** Logging in from another tab changes the token that this one must send. */
async function hasNewLogin() {
  const before = session.csrf;
  session.csrf = (await get("/session")).csrf;
  return session.csrf !== before;
}

// XMLHttpRequest, because fetch cannot tell how far an upload has got.
function exchange(method, path, body, { onProgress }) {
  return new Promise((resolve) => {
    const sent = new XMLHttpRequest();
    const isPlain = body?.constructor === Object;
    sent.open(method, path);
    sent.responseType = "blob";
    if (session.csrf) sent.setRequestHeader("X-CSRF-Token", session.csrf);
    if (isPlain) sent.setRequestHeader("Content-Type", "application/json");
    if (onProgress) sent.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    sent.onloadend = () => resolve(sent);
    sent.send(isPlain ? JSON.stringify(body) : body);
  });
}
