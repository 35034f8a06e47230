// A message's pictures, and its other files with their previews.

import { address } from "./api.js";
import { button, element } from "./dom.js";

const LINES_AT_FIRST = 6;

const addressOf = (file) => address("file", { id: file.id });

export function picture(file) {
  // With its size known, nothing moves when it loads.
  const image = element("img", { src: addressOf(file), alt: file.alt ?? "", width: file.width, height: file.height });
  return element("a.picture", { href: image.src, target: "_blank", title: image.alt }, image);
}

export function attachment(file) {
  if (file.width) return picture(file);
  const size = file.size < 1024 ? `${file.size} bytes` : `${Math.round(file.size / 1024)} KB`;
  const download = element("a", { href: addressOf(file), download: file.name }, `↓ ${file.name}`);
  const bar = element("div.bar", {}, download, element("span", {}, size));
  if (!file.lines) return element("div.file", {}, bar);

  const text = element("pre", { tabIndex: 0 });
  const toggle = button("button", () => show(toggle.ariaExpanded !== "true"));
  function show(isExpanded) {
    const lines = isExpanded ? file.lines : file.lines.slice(0, LINES_AT_FIRST);
    const left = file.lineCount - lines.length;
    text.textContent = lines.join("\n") + (isExpanded && left > 0 ? `\n… ${left} more lines in the file` : "");
    toggle.textContent = isExpanded ? "Collapse" : "Expand";
    toggle.ariaExpanded = String(isExpanded);
  }
  show(false);
  if (file.lineCount > LINES_AT_FIRST) bar.append(toggle);
  return element("div.file", {}, text, bar);
}
