// The command being built option by option.

import { element } from "./dom.js";
import { Field } from "./field.js";

export class Draft {
  fields = [];

  constructor(command) {
    this.command = command;
    for (const option of command.options.filter((each) => each.required)) this.open(option);
  }

  get nodes() {
    return [element("b", {}, `/${this.command.name}`), ...this.fields.map((field) => field.node)];
  }

  get unusedOptions() {
    return this.command.options.filter((option) => !this.fields.some((field) => field.option === option));
  }

  get nextToFill() {
    return this.fields.find((field) => field.option.required && !field.text);
  }

  get focused() {
    return this.fields.find((field) => field.input === document.activeElement);
  }

  get values() {
    const typed = this.fields.filter((field) => !field.option.isFile);
    return Object.fromEntries(typed.map((field) => [field.option.name, field.value]));
  }

  /** What the bot is sent. */
  get request() {
    const filled = this.fields.filter((field) => field.text);
    const line = [`/${this.command.name}`, ...filled.map((field) => `${field.option.name}:${field.text}`)].join(" ");
    const files = filled.filter((field) => field.file).map((field) => [field.option.name, field.file]);
    return { line, name: this.command.name, fields: this.values, files: Object.fromEntries(files) };
  }

  /** The option's field, which is added if it is not there yet. */
  open(option) {
    let field = this.fields.find((each) => each.option === option);
    if (!field) {
      field = new Field(option);
      this.fields.push(field);
    }
    return field;
  }

  remove(field) {
    this.fields = this.fields.filter((each) => each !== field);
  }
}
