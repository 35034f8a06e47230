// The list of messages: what is in it, and what is in view.

import { byId } from "./dom.js";
import { messageNode } from "./message.js";

const NEAR_THE_END = 40; // pixels
const list = byId("chat");
const unreadButton = byId("unread");
const shown = new Map(); // by id, each message's node and the JSON that it was drawn from
let firstUnread = null;

const isAtEnd = () => list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_THE_END;

export function clear() {
  shown.clear();
  list.replaceChildren();
  markUnread(null);
}

/** Brings a message into view from its top. One that is wholly in view stays where it is. */
export function reveal(id) {
  const node = shown.get(id)?.node;
  if (!node) return;
  node.scrollIntoView({ block: node.offsetHeight > list.clientHeight ? "start" : "nearest" });
  forgetUnreadInView();
}

/** `use` takes a message's id, and then what its controls give. */
export function update(messages, use) {
  const isFirst = shown.size === 0;
  const wasAtEnd = isAtEnd();
  const ids = new Set(messages.map((message) => message.id));
  const arrived = messages.find((message) => !shown.has(message.id));
  for (const [id, { node }] of shown) {
    if (ids.has(id)) continue;
    node.remove();
    shown.delete(id);
  }
  for (const message of messages) draw(message, use);

  if (!arrived) return;
  if (isFirst) reveal(messages.at(-1).id);
  else if (wasAtEnd) reveal(arrived.id);
  else markUnread(shown.has(firstUnread) ? firstUnread : arrived.id);
}

function draw(message, use) {
  const json = JSON.stringify(message);
  const before = shown.get(message.id);
  if (before?.json === json) return;
  const node = messageNode(message, (...control) => use(message.id, ...control));
  shown.set(message.id, { node, json });
  if (!before) {
    list.append(node);
    return;
  }
  // The keyboard keeps its place, so that Enter turns page after page.
  const focused = [...before.node.querySelectorAll(".control")].indexOf(document.activeElement);
  before.node.replaceWith(node);
  if (focused < 0) return;
  const control = node.querySelectorAll(".control")[focused];
  (control && !control.disabled ? control : node).focus({ preventScroll: true });
}

function markUnread(id) {
  firstUnread = id;
  unreadButton.hidden = id === null;
}

function forgetUnreadInView() {
  const node = shown.get(firstUnread)?.node;
  if (!node || node.getBoundingClientRect().top < list.getBoundingClientRect().bottom - NEAR_THE_END) markUnread(null);
}

list.addEventListener("scroll", forgetUnreadInView);
unreadButton.addEventListener("click", () => reveal(firstUnread));
