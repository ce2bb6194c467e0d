import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./buttons.js";

/** The browser's own modal, which holds the focus and gives it back. */
export function Dialog(props: { title: string; close(): void; children: ComponentChildren }): VNode {
  const { title, close, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // The browser would choose the first button, and Enter would then close it.
    element?.focus();
    return () => element?.close();
  }, []);
  // The event also comes when this dialog has made way for another.
  const onClose = (): void => {
    if (dialog.current?.isConnected) close();
  };
  return (
    <dialog ref={dialog} aria-label={title} tabIndex={-1} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <Button icon="close" label="Close" onClick={close} />
      </header>
      {children}
    </dialog>
  );
}
