// What panels are built of.

import type { RemoteSpace } from "@minutebook/client";
import { figure } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { TITLES } from "../state/address.js";
import { type Scene, useRead, useScene } from "../state/scene.js";
import { Button } from "./buttons.js";

interface Titled {
  title?: ComponentChildren;
  /** What stands at the other end of the title's line. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

/** The open panel. */
export function Page({ title, aside, children }: Titled): VNode {
  const { panel } = useScene().address;
  return (
    <div class={`panel stack ${panel}`}>
      <header>
        <h1>{title ?? TITLES[panel]}</h1>
        {aside}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, aside, children, name }: Titled & { name?: string }): VNode {
  return (
    <section class="card stack" aria-label={typeof title === "string" ? title : name}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** A part of a card, or of the inspector. */
export function Section(props: { title: string; class?: string; children: ComponentChildren }): VNode {
  return (
    <section class={props.class} aria-label={props.title}>
      <h3>{props.title}</h3>
      {props.children}
    </section>
  );
}

/** Its children are drawn, and so read, only while it is open. It opens whenever `opensOn` takes a new true value. */
export function Disclosure(props: Titled & { opensOn?: unknown; class?: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => setOpen(isOpen || Boolean(props.opensOn)), [props.opensOn]);
  return (
    <details class={props.class} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.title}</summary>
      {isOpen && props.children}
    </details>
  );
}

export function Facts({ of, class: kind = "facts" }: { of: Record<string, ComponentChildren>; class?: string }): VNode {
  const known = Object.entries(of).filter(([, value]) => value);
  return (
    <dl class={kind}>
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface ListProps<T> {
  /** Undefined while it is being read. */
  of: readonly T[] | undefined;
  first?: number;
  empty?: string;
  children(item: T): ComponentChildren;
}

/** The first few of a list, and a button for more. */
export function List<T>({ of, first = 10, empty, children }: ListProps<T>): ComponentChildren {
  const [shown, setShown] = useState(first);
  if (!of?.length) return of && empty && <p class="muted">{empty}</p>;
  const label = `Show more (${figure(of.length - shown)} left)`;
  const more = of.length > shown && <Button class="link" label={label} onClick={() => setShown(shown + 3 * first)} />;
  return [of.slice(0, shown).map(children), more];
}

/** The start of a list that is too long to read whole, and a button that reads further while there may be more. */
export function usePaged<T>(
  first: number,
  read: (space: RemoteSpace, page: Scene["lens"] & { limit: number }) => Promise<T[]>,
  inputs: readonly unknown[] = [],
): [rows: T[] | undefined, more: ComponentChildren] {
  const [limit, setLimit] = useState(first);
  const rows = useRead((space, lens) => read(space, { ...lens, limit }), [limit, ...inputs]);
  return [
    rows,
    rows?.length === limit && <Button class="link" label="Load more" onClick={() => setLimit(2 * limit)} />,
  ];
}
