// The box where a command is typed in one go, or built from the popup's lists.

import { post, server } from "./api.js";
import { byId } from "./dom.js";
import { Draft } from "./draft.js";
import * as popup from "./popup.js";

const TYPING_PAUSE = 80; // milliseconds
const form = byId("composer");
const line = byId("line"); // the whole line, or with a draft, the room after its fields
let draft = null;
let offers = 0; // counts the popup's lists, so that late suggestions are dropped
let send;

const commandCalled = (text) => server.commands.find((command) => `/${command.name}` === text.toLowerCase());
const needsOptions = (command) => command.options.some((option) => option.required);

/** `sender` takes a command, and resolves to whether it went out. */
export function start(sender) {
  send = sender;
  setDraft(null);
}

export function showMistake(text) {
  Object.assign(byId("mistake"), { textContent: text, hidden: !text });
}

function setDraft(newDraft, text = "") {
  draft = newDraft;
  byId("fields").replaceChildren(...(draft?.nodes ?? []));
  line.value = text;
  line.placeholder = draft ? "" : "Type / for commands";
  if (draft?.unusedOptions.length) line.placeholder = "+ options";
  byId("list").hidden = Boolean(draft);
  byId("cancel").hidden = !draft;
}

function begin(command) {
  setDraft(new Draft(command));
  moveOn();
}

function focus(input) {
  input.focus();
  offer();
}

const moveOn = () => focus(draft.nextToFill?.input ?? line);

function openOption(option) {
  const field = draft.open(option);
  setDraft(draft);
  focus(field.input);
  if (option.isFile) field.input.click();
}

function closePopup() {
  offers += 1;
  popup.hide();
}

function offer() {
  offers += 1;
  if (!draft) offerCommands();
  else if (draft.focused) offerValues(draft.focused);
  else offerOptions();
}

function offerCommands() {
  const typed = line.value.toLowerCase();
  const found = server.commands.filter(({ name }) => typed.startsWith("/") && name.includes(typed.slice(1)));
  const rank = ({ name }) => Number(`/${name}` !== typed) + Number(!`/${name}`.startsWith(typed));
  const rows = found
    .sort((a, b) => rank(a) - rank(b))
    .map((command) => ({ label: `/${command.name}`, detail: command.description, pick: () => begin(command) }));
  if (rows.length) popup.show("Commands", rows, { activeRow: 0 });
  else popup.hide();
}

function offerOptions() {
  const rows = draft.unusedOptions
    .filter((option) => option.name.startsWith(line.value.trim()))
    .map((option) => ({ label: option.name, detail: option.description, pick: () => openOption(option) }));
  if (rows.length) popup.show("Send it, or add an option", rows);
  else popup.hide();
}

async function offerValues(field) {
  const { option } = field;
  const thisOffer = offers;
  function show(choices, isLoading) {
    const rows = choices.map((choice) => ({ label: choice.name, pick: () => (field.pick(choice), moveOn()) }));
    popup.show(`${option.name}: ${option.description}`, rows, { isLoading });
  }
  const typed = field.text.trim().toLowerCase();
  show(option.choices.filter((choice) => choice.name.toLowerCase().includes(typed)), option.hasSuggestions);
  if (!option.hasSuggestions) return;
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
  if (thisOffer !== offers) return;
  const typing = { name: draft.command.name, option: option.name, fields: draft.values };
  const choices = await post("suggestions", typing).catch(() => []);
  if (thisOffer === offers) show(choices, false);
}

/** As in Discord, a space after a command's name opens its fields, and an option's name with a colon opens that. */
function onInput({ target }) {
  showMistake("");
  if (target.type === "file") return moveOn();
  if (!draft) {
    const command = target.value.endsWith(" ") && commandCalled(target.value.trim());
    return command ? begin(command) : offer();
  }
  const [, before, name] = target.value.match(/^(|.*\s)(\w+):$/) ?? [];
  const option = draft.command.options.find((each) => each.name === name);
  if (!option || (target === line && before.trim())) return offer();
  if (draft.focused) draft.focused.text = before.trimEnd();
  openOption(option);
}

function onKey(event) {
  const { key, target } = event;
  if (target.tagName !== "INPUT" || event.isComposing) return;
  if (key === "ArrowDown" || key === "ArrowUp") {
    if (!popup.isOpen()) offer();
    popup.move(key === "ArrowDown" ? 1 : -1);
  } else if (key === "Tab" && !event.shiftKey && popup.firstRow()) {
    (popup.activeRow() ?? popup.firstRow()).pick();
  } else if (key === "Enter" && !(target.type === "file" && !target.value)) {
    const typedOut = !draft && commandCalled(line.value);
    if (popup.activeRow() && !(typedOut && !needsOptions(typedOut))) popup.activeRow().pick();
    else submit();
  } else if (key === "Escape") {
    if (popup.isOpen()) closePopup();
    else cancel();
  } else if (key === "Backspace" && draft && (!target.value || target.type === "file")) {
    stepBack();
  } else {
    return;
  }
  event.preventDefault();
}

function stepBack() {
  const field = draft.focused;
  const previous = field ? draft.fields[draft.fields.indexOf(field) - 1] : draft.fields.at(-1);
  if (field && !field.option.required) {
    draft.remove(field);
    setDraft(draft);
  } else if (!previous) {
    setDraft(null, `/${draft.command.name}`);
  }
  focus(previous?.input ?? line);
}

function cancel() {
  setDraft(null);
  showMistake("");
  focus(line);
}

function fault(command, text) {
  if (Object.values(command.files ?? {}).some((file) => file.size > server.largestUpload)) {
    return `That file is too large: the limit is ${server.largestUpload / 2 ** 20} MiB.`;
  }
  if (draft && text) return `"${text}" is in no option. Pick an option from the list, or delete it.`;
  if (!draft && !text.startsWith("/")) return "The bot reads only commands, which start with a slash. Try /help.";
  return "";
}

/** The box is free for the next command at once. One that is refused comes back, to be mended. */
async function submit() {
  const [sentDraft, text] = [draft, line.value.trim()];
  if (!draft && !text) return;
  const command = draft?.request ?? { line: text };
  closePopup();
  const mistake = fault(command, text);
  showMistake(mistake);
  if (mistake) return;
  setDraft(null);
  // On a phone, the keyboard would cover the reply.
  if (matchMedia("(pointer: coarse)").matches) document.activeElement.blur();
  else line.focus();
  if (!(await send(command)) && !draft && !line.value) setDraft(sentDraft, text);
}

/** Sends an example, or opens its fields if it is only the name of a command that needs some. */
function tryExample({ detail: text }) {
  const command = commandCalled(text);
  showMistake("");
  if (command && needsOptions(command)) begin(command);
  else send({ line: text });
}

form.addEventListener("input", onInput);
form.addEventListener("keydown", onKey);
form.addEventListener("submit", (event) => (event.preventDefault(), submit()));
form.addEventListener("focusout", (event) => form.contains(event.relatedTarget) || closePopup());
byId("entry").addEventListener("focusin", () => draft && offer());
byId("entry").addEventListener("click", ({ target }) => target.id === "entry" && focus(line));
byId("cancel").addEventListener("click", cancel);
byId("list").addEventListener("click", () => (setDraft(null, "/"), focus(line)));
document.addEventListener("example", tryExample);
