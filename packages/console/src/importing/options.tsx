import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Check, Field } from "../ui/controls.js";
import type { Reading } from "./send.js";

const FIELDS = {
  timezone: { label: "Time zone", example: "UTC" },
  dateOrder: { label: "Date order", example: "dmy, mdy or ymd" },
  channel: { label: "Channel", example: "none" },
  format: { label: "Format", example: "detected" },
  encoding: { label: "Encoding", example: "detected" },
  columns: { label: "Columns", example: "speaker=Who,text=What" },
  user: { label: "The assistant's user", example: "a made-up name" },
} satisfies Partial<Record<keyof Reading, unknown>>;

const OTHERS = {
  space: { label: "Into the space" },
  audience: { label: "Only these may see it" },
  public: { label: "Everyone may see it" },
  replace: { label: "Replace earlier copies" },
  force: { label: "Even if verdicts rest on them" },
  separate: { label: "It is another chat" },
};

/** The readers' messages name the command's flags. Here those are fields. */
export function reworded(text: string): string {
  const labels: Partial<Record<string, { label: string }>> = { ...FIELDS, ...OTHERS, "date-order": FIELDS.dateOrder };
  return text.replace(/--([a-z-]+)/g, (flag, name: string) => (labels[name] ? `“${labels[name].label}”` : flag));
}

interface Props {
  reading: Reading;
  space: string | undefined;
  /** Whether to show the options that are seldom needed. */
  isStuck: boolean;
  read(reading: Reading): void;
  choose(space: string | undefined): void;
}

export function Options({ reading, space, isStuck, read, choose }: Props): VNode {
  const wasStuck = useRef(false);
  wasStuck.current ||= isStuck;
  const field = (name: keyof typeof FIELDS): VNode => (
    <Field
      key={name}
      label={FIELDS[name].label}
      placeholder={FIELDS[name].example}
      list={name === "timezone" ? "zones" : undefined}
      value={reading[name]}
      onChange={(event) => read({ ...reading, [name]: event.currentTarget.value.trim() || undefined })}
    />
  );
  const toggle = (name: "public" | "replace" | "force" | "separate"): VNode => (
    <Check
      label={OTHERS[name].label}
      checked={reading[name]}
      set={(on) => read({ ...reading, [name]: on || undefined })}
    />
  );
  const share = (text: string): void => {
    const names = text.split(",").flatMap((name) => name.trim() || []);
    read({ ...reading, audience: names.length > 0 ? names : undefined });
  };
  return (
    <>
      <div class="fields halves">
        <Field
          label={OTHERS.space.label}
          value={space}
          onChange={(event) => choose(event.currentTarget.value.trim() || undefined)}
        />
        {field("timezone")}
        <datalist id="zones">
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
        <Field
          label={OTHERS.audience.label}
          placeholder="as the file implies; or Ana, Bo"
          disabled={reading.public}
          value={[reading.audience ?? []].flat().join(", ")}
          onChange={(event) => share(event.currentTarget.value)}
        />
        {toggle("public")}
      </div>
      <details open={wasStuck.current}>
        <summary>How to read it</summary>
        <div class="fields">{(Object.keys(FIELDS) as (keyof typeof FIELDS)[]).slice(1).map(field)}</div>
        <div class="actions">
          {toggle("replace")}
          {reading.replace && toggle("force")}
          {toggle("separate")}
        </div>
      </details>
    </>
  );
}
