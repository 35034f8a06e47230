// Discord's markdown, as DOM nodes.

import { server } from "./api.js";
import { button, element } from "./dom.js";
import { timestamp } from "./time.js";

const styled = (name) => (match) => element(name, {}, inline(match[1]));
const mention = (text) => element("span.mention", {}, text);
const nameOf = (id) => server.people.find((person) => person.id === id)?.name ?? "unknown-user";

// At each position, the first rule that matches wins.
const INLINE = [
  [/\\([^0-9A-Za-z\s])/uy, (match) => match[1]],
  [/(`{1,2})(?!`)([^]*?[^`])\1(?!`)/y, (match) => code(match[2])],
  [/<t:(-?\d{1,12})(?::([tTdDfFsSR]))?>/y, (match) => timestamp(new Date(match[1] * 1000), match[2])],
  [/<#(\d+)>/y, (match) => mention(`#${match[1] === server.channel.id ? server.channel.name : "unknown"}`)],
  [/<@!?(\d+)>/y, (match) => mention(`@${nameOf(match[1])}`)],
  [/<@&\d+>/y, () => mention("@unknown-role")],
  [/<(\/[\w -]+):\d+>/y, (match) => code(match[1])],
  [/\[((?:\\.|[^\\[\]])+)\]\(<?(https?:\/\/[^\s<>)]+)>?\)/y, (match) => link(match[2], inline(match[1]))],
  [/<(https?:\/\/[^\s<>]+)>/y, (match) => link(match[1], match[1])],
  [/https?:\/\/[^\s<]+[^\s<.,:;"')\]]/y, (match) => link(match[0], match[0])],
  [/\*\*((?:\\[^]|[^\\])+?)\*\*(?!\*)/y, styled("strong")],
  [/__((?:\\[^]|[^\\])+?)__(?!_)/y, styled("u")],
  [/\*(?=\S)((?:\\[^]|\*\*|[^\\*])+?)(?<=\S)\*(?!\*)/y, styled("em")],
  [/\b_((?:\\[^]|__|[^\\_])+?)_\b/y, styled("em")],
  [/~~([^]+?)~~/y, styled("s")],
  [/\|\|([^]+?)\|\|/y, styled("span.spoiler")],
  [/[^][^\\`<[h*_~|]*/uy, (match) => match[0]],
];

const BLOCKS = [
  [/(#{1,3}) +(.+)\n?/y, (match) => element(`h${match[1].length + 1}`, {}, inline(match[2]))],
  [/-# +(.+)\n?/y, styled("small")],
  [/>>> ([^]+)/y, (match) => element("blockquote", {}, blocks(match[1]))],
  [/(?:> .*\n?)+/y, (match) => element("blockquote", {}, blocks(match[0].replace(/^> /gm, "")))],
  [/( *)([-*]|\d+\.) +(.+)\n?/y, listItem],
  [/[^]+?(?:\n(?=#{1,3} |-# |> |>>> | *(?:[-*]|\d+\.) )|$)/y, (match) => element("p", {}, inline(match[0]))],
];

function parse(text, rules) {
  const nodes = [];
  let position = 0;
  while (position < text.length) {
    for (const [pattern, build] of rules) {
      pattern.lastIndex = position;
      const match = pattern.exec(text);
      if (!match) continue;
      position += match[0].length;
      nodes.push(build(match));
      break;
    }
  }
  return nodes;
}

const inline = (text) => parse(text, INLINE);
const blocks = (text) => parse(text, BLOCKS);

function listItem([, indent, marker, text]) {
  const bullet = element("span.marker", {}, marker.endsWith(".") ? marker : "•");
  return element(indent ? "div.item.nested" : "div.item", {}, bullet, element("span", {}, inline(text)));
}

function link(href, children) {
  return element("a", { href, title: href, target: "_blank", rel: "noreferrer" }, children);
}

/** Unlike in Discord, a command in backticks can be clicked. */
function code(text) {
  const node = element("code", {}, text.replace(/^ (?=`)|(?<=`) $/g, ""));
  if (!server.commands.some((command) => `${text} `.startsWith(`/${command.name} `))) return node;
  const choose = () => document.dispatchEvent(new CustomEvent("example", { detail: text }));
  return button("button.example", choose, node);
}

export function markdown(text) {
  const parts = text.split(/(?<!\\)```(?:[\w+#.-]+\n)?\n*([^]+?)\n*```\n?/);
  const nodes = parts.flatMap((part, index) => (index % 2 ? element("pre", {}, part) : blocks(part)));
  return element("div.markdown", {}, nodes);
}
