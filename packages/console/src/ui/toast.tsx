import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

const SHOWN_MS = 4000;

let show: (note: { text: string }) => void = () => {};

/** Says briefly what was done, where the thing that it was done to leaves the page. */
export function announce(text: string): void {
  show({ text });
}

export function Toast(): VNode {
  const [note, setNote] = useState<{ text: string }>();
  show = setNote;
  useEffect(() => {
    const timer = note && setTimeout(() => setNote(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [note]);
  return (
    <span role="status" class={note ? "toast" : "unseen"}>
      {note?.text}
    </span>
  );
}
