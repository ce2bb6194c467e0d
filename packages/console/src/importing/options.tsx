import type { VNode } from "preact";
import { Check, Field } from "../ui/fields.js";
import { Disclosure } from "../ui/layout.js";
import type { Reading } from "./send.js";

const LABELS = {
  space: "Into the space",
  timezone: "Time zone",
  audience: "Only these may see it",
  public: "Everyone may see it",
  dateOrder: "Date order",
  channel: "Channel",
  format: "Format",
  encoding: "Encoding",
  columns: "Columns",
  user: "The assistant's user",
  replace: "Replace earlier copies",
  force: "Even if verdicts rest on them",
  separate: "It is another chat",
};

/** The readers' messages name the command's flags. Here those are fields. */
export function reworded(text: string): string {
  const labels: Partial<Record<string, string>> = { ...LABELS, "date-order": LABELS.dateOrder };
  return text.replace(/--([a-z-]+)/g, (flag, name: string) => (labels[name] ? `“${labels[name]}”` : flag));
}

interface Props {
  reading: Reading;
  /** Where it would go, unless the user names a space. */
  suggested: string | undefined;
  /** Whether to show the options that are seldom needed. */
  isStuck: boolean;
  set(reading: Reading): void;
}

export function Options({ reading, suggested, isStuck, set }: Props): VNode {
  const bind = (name: keyof typeof LABELS): { label: string; set(value: string | boolean): void } => ({
    label: LABELS[name],
    set: (value) => set({ ...reading, [name]: value || undefined }),
  });
  return (
    <>
      <div class="fields halves">
        <Field {...bind("space")} value={reading.space ?? suggested} />
        <Field {...bind("timezone")} value={reading.timezone} suggestions={Intl.supportedValuesOf("timeZone")} />
        <Field
          {...bind("audience")}
          placeholder="as the file implies; or Ana, Bo"
          disabled={reading.public}
          value={reading.audience}
        />
        <Check {...bind("public")} checked={reading.public} />
      </div>
      <Disclosure title="How to read it" opensOn={isStuck}>
        <div class="fields">
          <Field {...bind("dateOrder")} value={reading.dateOrder} placeholder="dmy, mdy or ymd" />
          <Field {...bind("channel")} value={reading.channel} placeholder="none" />
          <Field {...bind("format")} value={reading.format} placeholder="detected" />
          <Field {...bind("encoding")} value={reading.encoding} placeholder="utf-8" />
          <Field {...bind("columns")} value={reading.columns} placeholder="speaker=Who,text=What" />
          <Field {...bind("user")} value={reading.user} placeholder="a made-up name" />
        </div>
        <div class="actions">
          <Check {...bind("replace")} checked={reading.replace} />
          {reading.replace && <Check {...bind("force")} checked={reading.force} />}
          <Check {...bind("separate")} checked={reading.separate} />
        </div>
      </Disclosure>
    </>
  );
}
