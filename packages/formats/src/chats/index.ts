import type { ChatFormat } from "../chat/format.js";
import { chatgpt } from "./chatgpt.js";
import { claude } from "./claude.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { discord } from "./discord.js";
import { messenger } from "./messenger.js";
import { native } from "./native.js";
import { plain } from "./plain.js";
import { slack } from "./slack.js";
import { srt, vtt } from "./subtitles.js";
import { table } from "./table.js";
import { telegram } from "./telegram.js";
import { whatsapp } from "./whatsapp.js";
import { zoom } from "./zoom.js";

/** In the order in which they are tried: the more particular first. */
export const CHAT_FORMATS: readonly ChatFormat[] = [
  slack,
  discord,
  telegram,
  chatgpt,
  claude,
  claudeCode,
  codex,
  messenger,
  native,
  vtt,
  srt,
  zoom,
  table,
  whatsapp,
  plain,
];
