import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { PANELS } from "../state/address.js";
import { Dialog } from "../ui/dialog.js";
import { Facts } from "../ui/layout.js";

const TYPING = "input:not([type=range], [type=checkbox]), select, textarea";

/** Single keys, while no dialog is open. In a field there is only Escape, which leaves it. */
export function useKeys(actions: Readonly<Partial<Record<string, () => void>>>): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const { key, target } = event;
      // Many keyboards need Alt or AltGr for "[" and "]".
      const isChord = event.metaKey || ((event.ctrlKey || event.altKey) && !(event.altKey && /^[[\]]$/.test(key)));
      if (isChord || event.isComposing || event.defaultPrevented || document.querySelector("dialog[open]")) return;
      const field = target instanceof HTMLElement && target.matches(TYPING) ? target : undefined;
      const act = field ? key === "Escape" && (() => field.blur()) : actions[key];
      if (!act) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}

export function Shortcuts({ close }: { close(): void }): VNode {
  const keys = (...names: string[]): VNode[] => names.map((name) => <kbd key={name}>{name}</kbd>);
  return (
    <Dialog title="Keyboard shortcuts" close={close}>
      <Facts
        of={{
          "Open a panel": keys(...PANELS.map((_, at) => String(at + 1))),
          "Step back, forward": keys(",", "."),
          "Previous, next mark": keys("[", "]"),
          "Follow live": keys("l"),
          "Ask a question": keys("/"),
          "Leave a field, close the details": keys("Esc"),
          "This list": keys("?"),
        }}
      />
    </Dialog>
  );
}
