import { figure } from "@minutebook/core";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

/** Browsers refuse a page that rewrites its URL much faster. */
const SEND_EVERY_MS = 120;

interface Props {
  label: string;
  max: number;
  value: number;
  set(value: number): void;
  describe?(value: number): string;
}

/** A range whose thumb keeps up with the hand, while `set` is called only now and then, and with the last value. */
export function Slider({ label, max, value, set, describe }: Props): VNode {
  const [held, setHeld] = useState<number>();
  const sending = useRef<{ timer?: ReturnType<typeof setTimeout>; next?: number; set: Props["set"] }>({ set }).current;
  sending.set = set;
  useEffect(() => () => clearTimeout(sending.timer), []);

  const send = (): void => {
    const { next } = sending;
    sending.next = undefined;
    sending.timer = next === undefined ? undefined : setTimeout(send, SEND_EVERY_MS);
    if (next === undefined) setHeld(undefined);
    else sending.set(next);
  };
  const move = (next: number): void => {
    setHeld(next);
    sending.next = next;
    if (sending.timer === undefined) send();
  };
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={describe?.(held ?? value) ?? `seq ${figure(held ?? value)}`}
      max={max}
      value={held ?? value}
      onInput={(event) => move(event.currentTarget.valueAsNumber)}
    />
  );
}
