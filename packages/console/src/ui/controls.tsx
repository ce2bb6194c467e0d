import type { RemoteSpace } from "@minutebook/client";
import type { Role } from "@minutebook/core";
import type { ComponentChildren, ComponentProps, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { slide } from "../state/address.js";
import { useAction } from "../state/load.js";
import { may, useScene } from "../state/scene.js";
import { Failure } from "./states.js";
import { announce } from "./toast.js";

type InputProps = Omit<ComponentProps<"input">, "value"> & {
  value?: string | number;
  list?: string;
  takesFocus?: boolean;
};

/** Keeps what is typed, and the focus, through every redraw. Only a new `value` is written into it. */
export function Input({ value = "", takesFocus, ...rest }: InputProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current && input.current.value.trim() !== String(value)) input.current.value = String(value);
  }, [value]);
  useLayoutEffect(() => void (takesFocus && input.current?.focus()), []);
  return <input ref={input} autocomplete="off" {...(rest as object)} />;
}

export function Field({ label, wide, ...input }: InputProps & { label: string; wide?: boolean }): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the input is inside it
    <label class={wide ? "field wide" : "field"}>
      {label}
      <Input {...input} />
    </label>
  );
}

export function Select(props: { label: string; name: string; of: readonly string[]; value?: string }): VNode {
  const select = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => void (props.value && Object.assign(select.current ?? {}, { value: props.value })), []);
  return (
    <label class="field">
      {props.label}
      <select ref={select} name={props.name}>
        {props.of.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    </label>
  );
}

export function Check(props: { label: string; checked: boolean | undefined; set(checked: boolean): void }): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={props.checked ?? false} onChange={() => props.set(!props.checked)} />
      {props.label}
    </label>
  );
}

/** The open panel's search, which is part of the address. */
export function Search({ label }: { label: string }): VNode {
  return (
    <Input
      type="search"
      aria-label={label}
      placeholder={label}
      size={24}
      maxLength={200}
      value={useScene().address.search}
      onInput={(event) => slide({ search: event.currentTarget.value.trim() })}
    />
  );
}

/** One of a few choices. */
export function Choice(props: {
  label: string;
  of: readonly string[];
  value: string;
  set(value: string): void;
}): VNode {
  return (
    <fieldset class="choice" aria-label={props.label}>
      {props.of.map((each) => (
        <button key={each} type="button" aria-pressed={each === props.value} onClick={() => props.set(each)}>
          {each}
        </button>
      ))}
    </fieldset>
  );
}

/** Looks like a button. The same file can be chosen twice. */
export function FileButton(props: { label: string; multiple?: boolean; take(files: File[]): void }): VNode {
  const take = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    props.take([...(input.files ?? [])]);
    input.value = "";
  };
  return (
    <label class="button">
      {props.label}
      <input class="unseen" type="file" multiple={props.multiple} onChange={take} />
    </label>
  );
}

interface ActProps {
  label: string;
  /** `field` reads the form that the button is in. */
  run(space: RemoteSpace, field: (name: string) => string): Promise<unknown>;
  needs?: Role;
  busy?: string;
  done?: string;
  class?: string;
  title?: string;
}

/** A button that appends to the space. It is offered only while the page is live, and to a key that may. */
export function Act({ label, run, needs = "writer", busy = label, done, ...rest }: ActProps): VNode | null {
  const { space, grant, isLive, refresh } = useScene();
  const action = useAction();
  if (!isLive || !may(grant, needs)) return null;
  const press = (event: MouseEvent & { currentTarget: HTMLButtonElement }): void => {
    event.preventDefault();
    const { form } = event.currentTarget;
    // The second half of a double click would land on whatever has taken this button's place.
    if (event.detail > 1 || form?.reportValidity() === false) return;
    action.run(async () => {
      await run(space, fieldsOf(form)).finally(refresh);
      if (done) announce(done);
    });
  };
  return (
    <>
      {/* Not `disabled`, which would drop the focus. */}
      <button type="submit" aria-disabled={action.isBusy} onClick={press} {...rest}>
        {action.isBusy ? busy : label}
      </button>
      <Failure error={action.error} />
    </>
  );
}

export function Button({ children, ...rest }: ComponentProps<"button"> & { children: ComponentChildren }): VNode {
  return (
    <button type="button" {...rest}>
      {children}
    </button>
  );
}

function fieldsOf(form: HTMLFormElement | null): (name: string) => string {
  const data = new FormData(form ?? undefined);
  return (name) => String(data.get(name) ?? "").trim();
}

/** For `onSubmit`. The page never lets a form navigate. */
export function submitting(act: (field: (name: string) => string) => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    act(fieldsOf(event.currentTarget as HTMLFormElement));
  };
}
