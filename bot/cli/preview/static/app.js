// Joins the parts: who the viewer is and where, what they send, and what arrives.

import { get, moveSeat, post, seat, sendCommand, server } from "./api.js";
import * as chat from "./chat.js";
import * as composer from "./composer.js";
import { byId, element } from "./dom.js";

const places = document.querySelectorAll("[data-place]");
const read = new Map(); // how many messages each viewer has seen in each place
let refreshing = Promise.resolve();
let underWay = 0;

async function load() {
  const { viewer, place } = seat;
  const { revision, messages, counts } = await get("messages");
  if (viewer !== seat.viewer || place !== seat.place) return revision;
  chat.update(messages, (message, control, value) => act(() => post("control", { message, control, value })));
  read.set(`${viewer} ${place}`, counts[place]);
  for (const tab of places) {
    const unread = counts[tab.dataset.place] - (read.get(`${viewer} ${tab.dataset.place}`) ?? 0);
    tab.querySelector(".badge").textContent = unread > 0 ? unread : "";
  }
  return revision;
}

/** One at a time, so that an older list never replaces a newer one. */
function refresh() {
  refreshing = refreshing.then(load, load);
  return refreshing;
}

function countUnderWay(change) {
  underWay += change;
  byId("status").textContent = underWay ? "kernelrank is thinking…" : "";
  byId("chat").ariaBusy = String(underWay > 0);
}

/** Sends a command or a control, and brings its reply into view. Resolves to whether it went out. */
async function act(request) {
  countUnderWay(1);
  composer.showMistake("");
  try {
    const { reply } = await request();
    await refresh();
    chat.reveal(reply);
    return true;
  } catch (error) {
    composer.showMistake(error.message);
    return false;
  } finally {
    countUnderWay(-1);
  }
}

function sit(change) {
  moveSeat(change);
  byId("viewer").value = seat.viewer;
  for (const tab of places) tab.ariaCurrent = String(tab.dataset.place === seat.place);
  byId("chat").dataset.shows = seat.place;
  chat.clear();
  act(async () => ({}));
}

async function follow() {
  try {
    for (;;) await get("changes", { after: await refresh() });
  } catch (error) {
    composer.showMistake(error.message);
  }
}

const { people } = server;
byId("viewer").append(...people.map(({ name, role }) => element("option", { value: name }, `${name} (${role})`)));
byId("viewer").addEventListener("change", ({ target }) => sit({ viewer: target.value }));
for (const tab of places) tab.addEventListener("click", () => sit({ place: tab.dataset.place }));
composer.start((command) => act(() => sendCommand(command)));
sit({ viewer: (people.find(({ name }) => name === seat.viewer) ?? people[0]).name });
if (matchMedia("(pointer: fine)").matches) byId("line").focus();
follow();
