// A message's buttons and menus. `use` takes a control's id and, for a menu, the value picked.

import { button, element } from "./dom.js";

const BUTTON = 2;
const STYLES = { 1: "primary", 2: "secondary", 3: "success", 4: "danger" };

const labelOf = (item) => [item.emoji?.name, item.label].filter(Boolean).join(" ");

export function controlRow(row, use) {
  const controls = row.components.map((control) => (control.type === BUTTON ? push(control, use) : menu(control, use)));
  return element("div.controls", {}, controls);
}

function push(control, use) {
  if (/^https?:/.test(control.url)) {
    const properties = { href: control.url, target: "_blank", rel: "noreferrer" };
    return element("a.control.secondary", properties, `${labelOf(control)} ↗`);
  }
  const node = button(`button.control.${STYLES[control.style]}`, () => use(control.custom_id), labelOf(control));
  node.disabled = Boolean(control.disabled);
  return node;
}

function menu(control, use) {
  const chosen = control.options.find((option) => option.default);
  const placeholder = control.placeholder ?? "Make a selection";
  const opener = button("button.control.opener", () => show(list.hidden), chosen ? labelOf(chosen) : placeholder);
  Object.assign(opener, { disabled: Boolean(control.disabled), title: placeholder, ariaHasPopup: "menu" });

  const rows = control.options.map((option) => {
    function pick() {
      show(false);
      use(control.custom_id, option.value);
    }
    const detail = option.description && element("small", {}, option.description);
    return Object.assign(button("button.row", pick, labelOf(option), detail), { role: "menuitem" });
  });
  const list = element("div.rows", { role: "menu", hidden: true }, rows);

  function show(isOpen) {
    list.hidden = !isOpen;
    opener.ariaExpanded = String(isOpen);
    if (isOpen) list.scrollIntoView({ block: "nearest" });
    (isOpen ? rows[0] : opener).focus({ preventScroll: true });
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") show(false);
    if (!step) return;
    event.preventDefault();
    if (list.hidden) show(true);
    else rows.at((rows.indexOf(document.activeElement) + step) % rows.length).focus();
  }

  return element("div.menu", { onkeydown }, opener, list);
}

document.addEventListener("click", (event) => {
  for (const list of document.querySelectorAll(".menu .rows:not([hidden])")) {
    if (list.parentNode.contains(event.target)) continue;
    list.hidden = true;
    list.previousSibling.ariaExpanded = "false";
  }
});
