// Numbers, dates and sizes as a person would write them.

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(share * 100)}%`;
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
export const sentence = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
export const seconds = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

export function size(bytes) {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

// A time is shown as the kiosk's own clock read it, wherever the browser is.
const kioskTime = (iso, options) =>
  new Date(`${iso.length > 10 ? iso.slice(0, 19) : `${iso}T00:00`}Z`).toLocaleString(undefined, {
    ...options,
    timeZone: "UTC",
  });

export const date = (iso) => kioskTime(iso, { dateStyle: "medium" });
export const day = (iso) => kioskTime(iso, { day: "numeric", month: "short" });
export const time = (iso) => kioskTime(iso, { timeStyle: "short" });
export const moment = (iso) => `${day(iso)}, ${time(iso)}`;

export function days(n) {
  return n >= 365 && n % 365 === 0 ? count(n / 365, "year") : count(n, "day");
}
