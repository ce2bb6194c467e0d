// What an agent is given by a recall or a brief.
import { figure } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { hrefTo } from "../state/address.js";
import { useLoad, useTracked } from "../state/load.js";
import { type Read, useScene } from "../state/scene.js";
import { Button } from "../ui/buttons.js";

/** Matched too, so that nothing inside a quotation is taken for a citation. */
const QUOTED = /"(?:[^"\\]|\\.)*"/;
const IN_BRACKETS = /(?<=\[)[^\s"\]]+(?=\])/;
/** As in "(from m9, ^12)" and "(replaced by m9)". */
const IN_A_NOTE = /(?<=\(from (?:[^\s()]+, )*|(?<!said) by )[\w.:/+~=^-]+(?=[,)])/;
const PARTS = new RegExp(`(${[QUOTED, IN_BRACKETS, IN_A_NOTE].map(({ source }) => source).join("|")})`);

/** The exact text. Each citation in it opens what it cites. */
export function Context({ text }: { text: string }): VNode {
  const { item } = useScene().address;
  const linkTo = (id: string, at: number): VNode => (
    <a key={at} href={hrefTo({ item: id })} aria-current={id === item || undefined}>
      {id}
    </a>
  );
  const parts = text.split(PARTS).map((part, at) => (at % 2 === 0 || part.startsWith('"') ? part : linkTo(part, at)));
  return <pre class="context">{parts}</pre>;
}

/**
 * As `useRead`, for a read that may log a receipt. That moves the head, and to follow it would ask for ever. So such a
 * read stays where it is, and comes with a notice that says so.
 */
export function useLoggedRead<T extends { asOf: number; receipt?: string }>(
  read: Read<T>,
  inputs: readonly unknown[] = [],
): [result: T | undefined, notice: ComponentChildren] {
  const { space, lens, address } = useScene();
  const { value, isBusy, error, reload } = useTracked(
    useLoad(() => read(space, lens), [address.at, lens.until, ...inputs]),
  );
  const readAt = isBusy || error || value?.receipt ? undefined : value?.asOf;
  useEffect(() => {
    if (readAt !== undefined && readAt !== lens.asOf) reload();
  }, [readAt, lens.asOf]);
  const notice = value?.receipt && (
    <div class="notice info">
      <span>This space logs a receipt of every read, so this stays at seq {figure(value.asOf)}.</span>
      <Button label="Ask again" onClick={reload} />
    </div>
  );
  return [value, notice];
}
