import type { RemoteSpace } from "@minutebook/client";
import type { Role } from "@minutebook/core";
import type { ComponentProps, VNode } from "preact";
import { useAction } from "../state/load.js";
import { useScene, useSession } from "../state/scene.js";
import { type FieldValues, valuesOf } from "./fields.js";
import { Icon, type IconName } from "./icon.js";
import { Failure } from "./states.js";
import { announce } from "./toast.js";

/** With an `icon`, the label is only read out, and shown on hover. */
export function Button({ label, icon, ...rest }: ComponentProps<"button"> & { label: string; icon?: IconName }): VNode {
  const asIcon = icon && { class: "icon-button", "aria-label": label, title: label };
  return (
    <button type="button" {...asIcon} {...rest}>
      {icon ? <Icon name={icon} /> : label}
    </button>
  );
}

/** The same file can be chosen twice. */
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

interface WriteProps {
  label: string;
  /** `field` reads the form that the button is in. */
  run(space: RemoteSpace, field: FieldValues): Promise<unknown>;
  needs?: Role;
  busy?: string;
  done?: string;
  class?: string;
  title?: string;
}

/** A button that appends to the space. It is offered only while the page is live, and to a key that may. */
export function WriteButton({ label, run, needs = "writer", busy = label, done, ...rest }: WriteProps): VNode | null {
  const { space, isLive, refresh } = useScene();
  const { may } = useSession();
  const { isBusy, error, run: start } = useAction();
  if (!isLive || !may(needs)) return null;
  const press = (event: MouseEvent & { currentTarget: HTMLButtonElement }): void => {
    event.preventDefault();
    const { form } = event.currentTarget;
    // The second half of a double click would land on whatever has taken this button's place.
    if (event.detail > 1 || form?.reportValidity() === false) return;
    start(async () => {
      await run(space, valuesOf(form)).finally(refresh);
      if (done) announce(done);
    });
  };
  return (
    <>
      {/* Not `disabled`, which would drop the focus. */}
      <Button type="submit" label={isBusy ? busy : label} aria-disabled={isBusy} onClick={press} {...rest} />
      <Failure error={error} />
    </>
  );
}
