// What stands within a line. Whatever a user wrote is only ever a text node, and its direction stays within it.
import { figure } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { hrefTo, travelTo } from "../state/address.js";
import { useScene } from "../state/scene.js";
import { Button } from "./buttons.js";
import { Icon } from "./icon.js";
import { clip } from "./words.js";

export type Tone = "good" | "bad" | "warn" | "info" | "plain";

const LONG_TEXT_CHARS = 1500;
const TONED_WORDS: Partial<Record<Tone, string[]>> = {
  good: ["valid", "current", "reinstatement"],
  bad: ["withdrawn", "invalidation", "erasure"],
  warn: ["pending"],
  info: ["record", "verdict"],
};

/** A status or an event's type brings its own tone. */
export function Badge({ tone, children }: { tone?: Tone; children: ComponentChildren }): VNode {
  const [own = "plain"] = Object.entries(TONED_WORDS).find(([, words]) => words.includes(children as string)) ?? [];
  return <span class={`badge ${tone ?? own}`}>{children}</span>;
}

/** Marks what is private, and says to whom if that is known. */
export function Lock({ audience }: { audience?: readonly string[] }): VNode {
  const names = audience?.map(useScene().nameOf).join(", ");
  return (
    <span class="badge info lock" title={names}>
      <Icon name="lock" /> private{names && <bdi> to {clip(names, 60)}</bdi>}
    </span>
  );
}

/** For the class `hue`. Steps of the golden angle keep the first few colours far apart. */
export function hueStyle(number: number): Record<string, number> {
  return { "--angle": 270 + 137.5 * number };
}

export function Avatar({ id, name }: { id: string; name: string }): VNode {
  return (
    <span class="avatar hue" style={hueStyle(useScene().numberOf(id))} aria-hidden="true">
      {[...name.trim()][0]?.toUpperCase()}
    </span>
  );
}

export function Name({ id }: { id: string }): VNode {
  return <bdi class="who">{useScene().nameOf(id)}</bdi>;
}

export function Text({ children, most = 200 }: { children: string; most?: number }): VNode {
  return <bdi class="text">{clip(children, most)}</bdi>;
}

export function Bullet({ children }: { children: string }): VNode {
  return <bdi class="text bullet">{clip(children, LONG_TEXT_CHARS)}</bdi>;
}

/** A block of text, whole on request. */
export function LongText({ children }: { children: string }): VNode {
  const [most, setMost] = useState(LONG_TEXT_CHARS);
  const label = `Show all ${figure(children.length)} characters`;
  return (
    <div class="text" dir="auto">
      {clip(children, most)}
      {children.length > most && <Button class="link" label={label} onClick={() => setMost(Infinity)} />}
    </div>
  );
}

/** Opens an event in the inspector. */
export function ItemLink({ id, ...rest }: { id: string; class?: string; children: ComponentChildren }): VNode {
  return <a href={hrefTo({ item: id, message: undefined })} {...rest} />;
}

/** Moves the slider. */
export function SeqLink({ seq }: { seq: number }): VNode {
  return (
    <a class="seq" href={hrefTo(travelTo({ at: seq }))} title={`Travel to seq ${seq}`}>
      {figure(seq)}
    </a>
  );
}
