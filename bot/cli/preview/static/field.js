// One option of the command being built. As in Discord, a picked suggestion shows its name and sends its value.

import { element } from "./dom.js";

const LEAST_WIDTH = 6; // characters

export class Field {
  #picked = null;

  constructor(option) {
    this.option = option;
    const typed = { role: "combobox", autocapitalize: "off", spellcheck: false, enterKeyHint: "send" };
    this.input = element("input", { ariaLabel: option.name, ...(option.isFile ? { type: "file" } : typed) });
    this.node = element("label.field", {}, element("span", {}, option.name), this.input);
    if (option.isFile) return;
    this.input.setAttribute("aria-controls", "popup-rows");
    this.input.addEventListener("input", () => this.#fit());
    this.#fit();
  }

  get file() {
    return this.input.files?.[0];
  }

  get text() {
    return this.option.isFile ? (this.file?.name ?? "") : this.input.value;
  }

  set text(text) {
    this.input.value = text;
    this.#fit();
  }

  /** Text typed after a picked name goes after its value, so that "595" can become "595 me". */
  get value() {
    if (!this.#picked || !this.text.startsWith(this.#picked.name)) return this.text;
    const added = this.text.slice(this.#picked.name.length);
    return /^\S/.test(added) ? this.text : `${this.#picked.value}${added}`;
  }

  pick(choice) {
    this.text = choice.name;
    this.#picked = { name: this.text, value: choice.value };
  }

  #fit() {
    this.input.style.width = `${Math.max(LEAST_WIDTH, this.text.length + 2)}ch`;
  }
}
