import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { hrefTo, TITLES, travelTo } from "../state/address.js";
import { useScene } from "../state/scene.js";
import { Icon } from "./icon.js";
import { clip, figure } from "./words.js";

export type Tone = "good" | "bad" | "warn" | "info" | "plain";

const TONES: Partial<Record<string, Tone>> = { valid: "good", current: "good", withdrawn: "bad", pending: "warn" };
const HUES = 8;

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function StatusBadge({ status }: { status: string }): VNode {
  return <Badge tone={TONES[status]}>{status}</Badge>;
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

export function Avatar({ id, name }: { id: string; name: string }): VNode {
  const hue = useScene().placeOf(id) % HUES;
  return (
    <span class={`avatar hue-${hue}`} aria-hidden="true">
      {[...name.trim()][0]?.toUpperCase()}
    </span>
  );
}

export function Name({ id }: { id: string }): VNode {
  return <bdi>{useScene().nameOf(id)}</bdi>;
}

/** What a user wrote. It is only ever a text node, and its direction cannot reach the words around it. */
export function Words({ children, most = 1500 }: { children: string; most?: number }): VNode {
  const [isWhole, setWhole] = useState(false);
  return (
    <div class="text" dir="auto">
      {isWhole ? children : clip(children, most)}
      {!isWhole && children.length > most && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          Show all {figure(children.length)} characters
        </button>
      )}
    </div>
  );
}

/** Opens an event in the inspector. */
export function ItemLink({ id, children }: { id: string; children?: ComponentChildren }): VNode {
  return (
    <a
      class={children ? undefined : "id"}
      href={hrefTo({ item: id, message: undefined })}
      title={children ? undefined : id}
    >
      {children ?? clip(id, 14)}
    </a>
  );
}

/** Moves the slider. */
export function SeqLink({ seq }: { seq: number }): VNode {
  return (
    <a class="seq" href={hrefTo(travelTo({ at: seq }))} title={`Travel to seq ${seq}`}>
      {figure(seq)}
    </a>
  );
}

export function Card(props: {
  title: ComponentChildren;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card" aria-label={typeof props.title === "string" ? props.title : undefined}>
      <header>
        <h2>{props.title}</h2>
        {props.aside && <div class="aside">{props.aside}</div>}
      </header>
      {props.children}
    </section>
  );
}

export function Facts({ of }: { of: Readonly<Record<string, ComponentChildren>> }): VNode {
  const known = Object.entries(of).filter(([, value]) => value !== undefined && value !== "");
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The first few of a list, and a button for more. */
export function Some<T>(props: { of: readonly T[]; step?: number; children(item: T): ComponentChildren }): VNode {
  const { of, step = 10, children } = props;
  const [shown, setShown] = useState(step);
  return (
    <>
      {of.slice(0, shown).map(children)}
      {of.length > shown && (
        <button type="button" class="link more" onClick={() => setShown(shown + 3 * step)}>
          Show more ({figure(of.length - shown)} left)
        </button>
      )}
    </>
  );
}

/** The open panel, under its title and its `tools`. */
export function Page(props: {
  title?: ComponentChildren;
  tools?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  const { panel } = useScene().address;
  return (
    <div class={`panel ${panel}`}>
      <header class="heading">
        <h1>{props.title ?? TITLES[panel]}</h1>
        {props.tools}
      </header>
      {props.children}
    </div>
  );
}
