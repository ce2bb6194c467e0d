// The fields of forms and toolbars. Each keeps what the user typed or chose through every redraw.
import type { ComponentProps, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { slide } from "../state/address.js";
import { useScene } from "../state/scene.js";

interface FieldProps extends Omit<ComponentProps<"input">, "value"> {
  label: string;
  value?: string | number;
  suggestions?: readonly string[];
  takesFocus?: boolean;
  /** Called when the user has finished with it. */
  set?(value: string): void;
}

export function Field(props: FieldProps): VNode {
  const { label, value = "", suggestions, takesFocus, set, class: kind = "", ...rest } = props;
  const [input, list] = [useRef<HTMLInputElement>(null), useId()];
  useLayoutEffect(() => {
    if (input.current && input.current.value.trim() !== String(value)) input.current.value = String(value);
  }, [value]);
  useLayoutEffect(() => {
    if (takesFocus) input.current?.focus();
  }, []);
  const onChange = (): void => {
    if (input.current?.checkValidity()) set?.(input.current.value.trim());
  };
  return (
    <label class={`field ${kind}`}>
      <span>{label}</span>
      <input ref={input} autocomplete="off" list={suggestions && list} onChange={onChange} {...(rest as object)} />
      <datalist id={list}>
        {suggestions?.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </label>
  );
}

interface SelectProps {
  label: string;
  name?: string;
  of: readonly (string | { id: string; name: string })[];
  value?: string;
  disabled?: boolean;
  set?(id: string): void;
}

export function Select({ label, of, value = "", set, ...rest }: SelectProps): VNode {
  const options = of.map((each) => (typeof each === "string" ? { id: each, name: each } : each));
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} onChange={(event) => set?.(event.currentTarget.value)} {...rest}>
        {options.map(({ id, name }) => (
          <option key={id} value={id} selected={id === value}>
            {name}
          </option>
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

/** One of a few choices, all in view. `of` has the name of each by its value. */
export function Choice(props: {
  label: string;
  of: Record<string, string>;
  value: string;
  set(value: string): void;
}): VNode {
  return (
    <fieldset class="choice" aria-label={props.label}>
      {Object.entries(props.of).map(([value, name]) => (
        <button key={value} type="button" aria-pressed={value === props.value} onClick={() => props.set(value)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

/** Reads a form's fields by name. */
export type FieldValues = (name: string) => string;

export function valuesOf(form: HTMLFormElement | null): FieldValues {
  const data = new FormData(form ?? undefined);
  return (name) => String(data.get(name) ?? "").trim();
}

/** For `onSubmit`. The page never lets a form navigate. */
export function submitting(act: (field: FieldValues) => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    act(valuesOf(event.currentTarget as HTMLFormElement));
  };
}

/** The open panel's search, which is part of the address. */
export function Search({ label }: { label: string }): VNode {
  const { search } = useScene().address;
  const onInput = (event: { currentTarget: HTMLInputElement }): void =>
    slide({ search: event.currentTarget.value.trim() });
  return (
    <Field type="search" label={label} placeholder={label} size={24} maxLength={200} value={search} onInput={onInput} />
  );
}
