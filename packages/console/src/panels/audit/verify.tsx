import type { RemoteSpace } from "@minutebook/client";
import { type Checkpoint, count, figure, type Verification } from "@minutebook/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction, useLoad } from "../../state/load.js";
import { useScene } from "../../state/scene.js";
import { Button, FileButton } from "../../ui/buttons.js";
import { Field } from "../../ui/fields.js";
import { Bullet } from "../../ui/inline.js";
import { Disclosure, Facts, List } from "../../ui/layout.js";
import { Failure } from "../../ui/states.js";
import { moment } from "../../ui/words.js";

const MOST_CHECKPOINT_BYTES = 1_000_000;

interface Report extends Verification {
  verifiedAt: string;
  /** Of exactly what was verified, and only if that was sound. */
  signed?: Checkpoint;
}

/** The last report on each space, by its name, so that it outlasts a visit to another panel. */
const reports = new Map<string, Report>();

async function verify(space: RemoteSpace, against?: File, publicKey?: string): Promise<void> {
  reports.delete(space.name);
  const result = await space.verify(against && { checkpoint: await checkpointIn(against), publicKey });
  const report: Report = { ...result, verifiedAt: new Date().toISOString() };
  const verified = result.spaces.find((each) => each.space === space.name);
  if (result.ok && verified) {
    report.signed = await space.checkpoint({ asOf: verified.events });
    if (report.signed.root !== verified.root) throw new Error("The log changed under the verification. Verify again.");
  }
  reports.set(space.name, report);
}

/** A checkpoint, or a report that holds one. A shell's `>` writes UTF-16 in Windows PowerShell. */
async function checkpointIn(file: File): Promise<Checkpoint> {
  const bytes = new Uint8Array(await file.slice(0, MOST_CHECKPOINT_BYTES).arrayBuffer());
  const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
  const saved = await new Response(text).json().catch(() => undefined);
  const checkpoint = saved?.signed ?? saved;
  if (typeof checkpoint?.signature === "string") return checkpoint;
  throw new Error(`${file.name} holds no signed checkpoint. Choose a file that was saved after a sound verification.`);
}

export function Verify(): VNode {
  const { space } = useScene();
  const { isBusy, error, run } = useAction();
  const [signer, setSigner] = useState("");
  const report = reports.get(space.name);
  const label = isBusy ? "Replaying the log…" : "Verify";
  const check = ([file]: File[]): void => file && run(() => verify(space, file, signer || undefined));
  return (
    <>
      <div class="actions">
        <p class="muted wide">Replays the whole log, and checks every event and every row of the views against it.</p>
        <Button class="primary" label={label} aria-disabled={isBusy} onClick={() => run(() => verify(space))} />
      </div>
      <Failure error={error} />
      {report && <Outcome report={report} />}
      <Disclosure title="Check it against an earlier result">
        <div class="actions">
          <Field
            label="Who must have signed it"
            placeholder="this server's own key"
            class="wide"
            value={signer}
            set={setSigner}
          />
          <FileButton label="Choose a saved file" take={check} />
        </div>
      </Disclosure>
    </>
  );
}

function Outcome({ report }: { report: Report }): VNode {
  const { space, head } = useScene();
  const { ok, faults, rows, checkpoint, signed, verifiedAt } = report;
  const size = signed?.size ?? 0;
  // After an outage the server may hold another log under the same name.
  const isSameLog = async (): Promise<boolean> =>
    !signed || ((await space.head()) >= size && (await space.checkpoint({ asOf: size })).root === signed.root);
  const isOfAnotherLog = useLoad(isSameLog, [space, signed]).value === false;
  if (isOfAnotherLog) return <Failure error="This is no longer the log that was verified. Verify again." />;
  const download = (label: string, name: string, content: object): VNode => (
    <a
      class="button"
      download={`${space.name}-${name}.json`}
      href={`data:application/json,${encodeURIComponent(JSON.stringify(content, null, 2))}`}
    >
      {label}
    </a>
  );
  return (
    <>
      <div class={ok ? "notice good" : "notice bad"} role="status">
        <b>{ok ? `Verified through seq ${figure(size)}` : count(faults.length, "fault")}</b> on {moment(verifiedAt)},
        with {count(rows, "row")} compared.{" "}
        {checkpoint && `The first ${count(checkpoint.size, "event")} are as signed on ${moment(checkpoint.signedAt)}.`}
        {!ok && "Nothing was signed."}
        <List of={faults} first={5}>
          {({ kind, seq, message }) => (
            <Bullet key={message}>{`${kind}${seq ? `, seq ${seq}` : ""}: ${message}`}</Bullet>
          )}
        </List>
      </div>
      {signed && head > size && <p class="notice warn">It does not cover the {count(head - size, "event")} since.</p>}
      {signed && <Facts class="facts hashes" of={{ Root: signed.root, Signer: signed.publicKey }} />}
      <div class="actions">
        {signed && download("Save the signed checkpoint", `checkpoint-${size}`, signed)}
        {download("Save the report", `verification-${verifiedAt.slice(0, 10)}`, report)}
      </div>
    </>
  );
}
