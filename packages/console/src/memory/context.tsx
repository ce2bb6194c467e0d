import type { ComponentChildren, VNode } from "preact";
import { hrefTo } from "../state/address.js";
import type { Loading } from "../state/load.js";
import { useScene } from "../state/scene.js";
import { Button } from "../ui/controls.js";
import { Loaded } from "../ui/states.js";
import { figure } from "../ui/words.js";

/** Matched too, so that nothing inside a quotation is taken for a mark. */
const QUOTED = /"(?:[^"\\]|\\.)*"/;
const IN_BRACKETS = /(?<=\[)[^\s"\]]+(?=\])/;
/** As in "(from m9, ^12)" and "(replaced by m9)". */
const IN_A_NOTE = /(?<=\(from (?:[^\s()]+, )*|(?<!said) by )[\w.:/+~=^-]+(?=[,)])/;
const PARTS = new RegExp(`(${[QUOTED, IN_BRACKETS, IN_A_NOTE].map(({ source }) => source).join("|")})`);

/** The exact text that an agent gets. Each mark in it opens what it cites. */
export function Context({ text }: { text: string }): VNode {
  const { item } = useScene().address;
  const parts = text.split(PARTS).map((part, at) =>
    at % 2 === 0 || part.startsWith('"') ? (
      part
    ) : (
      <a key={at} href={hrefTo({ item: part })} aria-current={part === item || undefined}>
        {part}
      </a>
    ),
  );
  return <pre class="context">{parts}</pre>;
}

/** What `useServed` read. */
export function Served<T extends { asOf: number; receipt?: string }>(props: {
  from: Loading<T>;
  children(value: T): ComponentChildren;
}): VNode {
  const { from, children } = props;
  return (
    <>
      {from.value?.receipt && (
        <div class="notice info">
          <span>This space logs a receipt of every read, so this stays at seq {figure(from.value.asOf)}.</span>
          <Button onClick={from.reload}>Ask again</Button>
        </div>
      )}
      <Loaded from={from}>{children}</Loaded>
    </>
  );
}
