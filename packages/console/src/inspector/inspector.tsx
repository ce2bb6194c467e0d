import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useKeys } from "../shell/shortcuts.js";
import { go } from "../state/address.js";
import { Button } from "../ui/buttons.js";
import { EventDetails } from "./event.js";

/** Any one event, beside whichever panel is open. It takes the focus, and gives it back when it closes. */
export function Inspector({ id }: { id: string }): VNode {
  const close = (): void => go({ item: undefined });
  useKeys({ Escape: close });
  const pane = useRef<HTMLElement>(null);
  const opener = useRef<Element | null>(null);
  const isFocusElsewhere = (element: HTMLElement | null): boolean =>
    document.activeElement !== document.body && !element?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (isFocusElsewhere(pane.current)) opener.current = document.activeElement;
    pane.current?.focus();
    pane.current?.scrollTo(0, 0);
  }, [id]);
  useLayoutEffect(() => {
    const element = pane.current;
    return () => {
      // Whoever has gone on to work elsewhere keeps their place.
      if (!isFocusElsewhere(element)) (opener.current as HTMLElement | null)?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <aside class="inspector stack" aria-label="Details" tabIndex={-1} ref={pane}>
      <Button icon="close" label="Close the details" onClick={close} />
      <EventDetails key={id} id={id} />
    </aside>
  );
}
