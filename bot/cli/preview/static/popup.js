// The list above the composer: commands, options or suggestions. Focus stays in the field being typed in.

import { byId, element } from "./dom.js";

const box = byId("popup");
const list = byId("popup-rows");
let rows = [];
let active = -1;

/** A row has a `label`, perhaps a `detail`, and a function `pick`. */
export function show(title, newRows, { activeRow = -1, isLoading = false } = {}) {
  box.ariaBusy = String(isLoading);
  rows = newRows;
  byId("popup-title").textContent = title;
  const nodes = rows.map(({ label, detail, pick }, index) => {
    const properties = { id: `row-${index}`, role: "option", onclick: pick };
    return element("div.row", properties, element("span", {}, label), detail && element("small", {}, detail));
  });
  list.replaceChildren(...nodes);
  list.scrollTop = 0;
  box.hidden = false;
  activate(rows.length ? activeRow : -1);
}

export function hide() {
  rows = [];
  box.hidden = true;
  activate(-1);
}

export const isOpen = () => !box.hidden;
export const activeRow = () => rows[active];
export const firstRow = () => rows[0];

export function move(step) {
  if (rows.length) activate((Math.max(active, step < 0 ? 0 : -1) + step + rows.length) % rows.length);
}

function activate(index) {
  active = index;
  [...list.children].forEach((node, each) => (node.ariaSelected = String(each === index)));
  list.children[index]?.scrollIntoView({ block: "nearest" });
  const field = document.activeElement;
  if (field.role !== "combobox") return;
  field.ariaExpanded = String(isOpen());
  field.setAttribute("aria-activedescendant", index < 0 ? "" : `row-${index}`);
}

box.addEventListener("mousedown", (event) => event.preventDefault());
