// One message, in Discord's order: text, files, embeds, controls.

import { controlRow } from "./controls.js";
import { element } from "./dom.js";
import { attachment, picture } from "./files.js";
import { markdown } from "./markdown.js";
import { timestamp } from "./time.js";

const imageOf = (embed, files) => files.find((file) => file.width && embed.image?.url.endsWith(`/${file.name}`));

function embedBox(embed, files) {
  const image = imageOf(embed, files);
  const fields = (embed.fields ?? []).flatMap((field) => [element("strong", {}, field.name), markdown(field.value)]);
  const box = element(
    "div.embed",
    {},
    embed.author && element("strong", {}, embed.author.name),
    embed.title && element("strong", {}, markdown(embed.title)),
    embed.description && markdown(embed.description),
    fields,
    image && picture(image),
    embed.footer && element("small", {}, embed.footer.text),
  );
  if (embed.color) box.style.borderLeftColor = `#${embed.color.toString(16).padStart(6, "0")}`;
  return box;
}

export function messageNode(message, use) {
  const { command, embeds, files } = message;
  const embedded = embeds.map((embed) => imageOf(embed, files));
  const sentAt = timestamp(new Date(message.sentAt), "t");
  return element(
    message.isPrivate ? "article.private" : "article",
    { tabIndex: -1 },
    command && element("p.cause", {}, element("b", {}, command.by), " used ", element("span", {}, command.line)),
    element("header", {}, element("b", {}, "kernelrank"), element("span.app", {}, "APP"), sentAt),
    message.isLoading ? element("p.note", {}, "kernelrank is thinking…") : markdown(message.content),
    files.filter((file) => !embedded.includes(file)).map(attachment),
    embeds.map((embed) => embedBox(embed, files)),
    message.rows.map((row) => controlRow(row, use)),
    message.isPrivate && element("p.note", {}, "Only you can see this"),
  );
}
