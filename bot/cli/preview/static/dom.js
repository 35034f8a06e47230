// Builds elements. A string always becomes a text node, so nothing that people write is read as HTML.

/** `name` may carry classes, as in "span.mention". Children that are null or false are left out. */
export function element(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function button(name, onclick, ...children) {
  return element(name, { type: "button", onclick }, ...children);
}

export const byId = (id) => document.getElementById(id);
