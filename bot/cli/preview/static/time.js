// Discord's timestamps, such as <t:1764316740:R>, in the viewer's time zone.

import { element } from "./dom.js";

const STYLES = {
  t: { timeStyle: "short" },
  T: { timeStyle: "medium" },
  d: { dateStyle: "short" },
  D: { dateStyle: "long" },
  f: { dateStyle: "long", timeStyle: "short" },
  F: { dateStyle: "full", timeStyle: "short" },
  s: { dateStyle: "short", timeStyle: "short" },
  S: { dateStyle: "short", timeStyle: "medium" },
};
const SECONDS_IN = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60, second: 1 };

function relative(date) {
  const seconds = (date - Date.now()) / 1000;
  const unit = Object.keys(SECONDS_IN).find((each) => Math.abs(seconds) >= SECONDS_IN[each]) ?? "second";
  return new Intl.RelativeTimeFormat("en").format(Math.round(seconds / SECONDS_IN[unit]), unit);
}

export function timestamp(date, style = "f") {
  const node = element("time", { dateTime: date.toISOString(), title: date.toLocaleString("en", STYLES.F) });
  node.classList.toggle("relative", style === "R");
  node.textContent = style === "R" ? relative(date) : date.toLocaleString("en", STYLES[style]);
  return node;
}

setInterval(() => {
  for (const node of document.querySelectorAll("time.relative")) node.textContent = relative(new Date(node.dateTime));
}, 30_000);
