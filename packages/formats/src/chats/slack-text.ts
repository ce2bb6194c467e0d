// All the words of a Slack message: its text, its blocks and its attachments.
import { markLongQuote, quoted, stacked } from "../chat/quote.js";
import { type Fields, fieldsOf, isFields, listOf, nameOf } from "../json/values.js";

type Names = ReadonlyMap<string, string>;

export function slackText(message: Fields, names: Names): string {
  const text = plainText(typeof message.text === "string" ? message.text : "", names);
  const isBot = message.bot_id !== undefined || message.subtype === "bot_message";
  // `text` spells out the rich text that a person typed. A bot's may be no more than a summary for notifications.
  const isSpelt = (block: unknown): boolean =>
    text !== "" &&
    fieldsOf(block).type === "rich_text" &&
    (!isBot || hasWords(text, plainText(blockText(block), names)));
  const blocks = listOf(message.blocks).filter((block) => !isSpelt(block));
  const shown = plainText(stacked(blocks.map(blockText)), names);
  const attached = listOf(message.attachments)
    .map(fieldsOf)
    .map((each) => {
      const words = plainText(attachmentText(each), names);
      // A shared message and the preview of a link are other people's words.
      return isBot && !(each.is_share || each.is_msg_unfurl || each.from_url) ? words : quoted(words);
    });
  return stacked([
    shown.includes(text) ? "" : markLongQuote(text),
    text.includes(shown) && text !== shown ? "" : shown,
    ...attached,
  ]);
}

function hasWords(text: string, of: string): boolean {
  const [own, wanted] = [text, of].map((each) => new Set(each.match(/[\p{L}\p{N}]+/gu)));
  return [...(wanted ?? [])].every((word) => own?.has(word));
}

function attachmentText({ pretext, author_name, title, text, fields, blocks, footer, fallback }: Fields): string {
  const pairs = listOf(fields).map((field) => [fieldsOf(field).title, fieldsOf(field).value].filter(nameOf).join(": "));
  const body = stacked([title, text, ...pairs, ...listOf(blocks).map(blockText)]);
  return stacked([pretext, author_name, body || fallback, footer]);
}

/** Buttons and menus are not read. */
function blockText(block: unknown): string {
  if (Array.isArray(block)) return block.map(blockText).join(" | ");
  if (!isFields(block)) return typeof block === "string" ? block : "";
  const { type, text, title, alt_text, fields, elements, rows, url, user_id, channel_id, name, range } = block;
  if (type === "actions" || type === "button") return "";
  if (type === "user") return `<@${user_id}>`;
  if (type === "channel") return `<#${channel_id}>`;
  if (type === "emoji") return `:${name}:`;
  if (type === "broadcast") return `@${range}`;
  if (type === "link") return text && !String(url).endsWith(String(text)) ? `${text} (${url})` : String(text || url);
  if (type === "text") return blockText(text);
  const inline = (): string => listOf(elements).map(blockText).join("");
  if (type === "rich_text_section") return inline();
  if (type === "rich_text_quote") return quoted(inline());
  if (type === "rich_text_preformatted") return `\`\`\`\n${inline()}\n\`\`\``;
  return stacked([title ?? alt_text, text, ...listOf(fields), ...listOf(elements), ...listOf(rows)].map(blockText));
}

function plainText(text: string, names: Names): string {
  return text
    .replace(/<([@#!]|(?=[a-z]+:))([^<>|]+)(?:\|([^<>]*))?>/g, (_, sign: string, target: string, label?: string) => {
      if (sign === "!") return label || `@${target}`;
      if (sign) return `${sign}${names.get(target) ?? (label || target)}`;
      return !label || target.endsWith(label) ? (label ?? target) : `${label} (${target})`;
    })
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
}
