import type { RemoteSpace } from "@minutebook/client";
import type { Checkpoint, Verification } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useAction } from "../../state/load.js";
import { may, useScene } from "../../state/scene.js";
import { Button, Field, FileButton } from "../../ui/controls.js";
import { Card, Facts, Some } from "../../ui/parts.js";
import { Failure, NeedsRole } from "../../ui/states.js";
import { count, figure, moment } from "../../ui/words.js";

const MOST_CHECKPOINT_BYTES = 1_000_000;

interface Report extends Verification {
  verifiedAt: string;
  /** Of exactly what was verified, and only if that was sound. */
  signed?: Checkpoint;
}

/** The last report on each space, so that it outlasts a visit to another panel. */
const reports = new WeakMap<RemoteSpace, Report>();

async function verify(space: RemoteSpace, against?: File, publicKey?: string): Promise<Report> {
  reports.delete(space);
  const result = await space.verify(against && { checkpoint: await checkpointIn(against), publicKey });
  const report: Report = { ...result, verifiedAt: new Date().toISOString() };
  const verified = result.spaces.find((each) => each.space === space.name);
  if (result.ok && verified) {
    report.signed = await space.checkpoint({ asOf: verified.events });
    if (report.signed.root !== verified.root) throw new Error("The log changed under the verification. Verify again.");
  }
  reports.set(space, report);
  return report;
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
  const { space, grant } = useScene();
  const verifying = useAction<Report>();
  const report = verifying.isBusy ? undefined : reports.get(space);
  const check = ([file]: File[]): void => {
    const publicKey = document.querySelector<HTMLInputElement>("#signer")?.value.trim() || undefined;
    if (file) verifying.run(() => verify(space, file, publicKey));
  };
  const button = (
    <Button class="primary" aria-disabled={verifying.isBusy} onClick={() => verifying.run(() => verify(space))}>
      {verifying.isBusy ? "Replaying the log…" : "Verify"}
    </Button>
  );
  return may(grant, "auditor") ? (
    <Card title="Verification" aside={button}>
      <Failure error={verifying.error} />
      {report ? (
        <Outcome of={report} />
      ) : (
        <p class="muted">Replays the whole log, and checks every event and every row of the views against it.</p>
      )}
      <details>
        <summary>Check it against an earlier result</summary>
        <div class="actions">
          <Field label="Who must have signed it" id="signer" placeholder="this server's own key" wide />
          <FileButton label="Choose a saved file" take={check} />
        </div>
      </details>
    </Card>
  ) : (
    <Card title="Verification">
      <NeedsRole needed="auditor" to="verify the log" />
    </Card>
  );
}

function Outcome({ of: report }: { of: Report }): VNode {
  const { space, head } = useScene();
  const { ok, faults, rows, checkpoint, signed, verifiedAt } = report;
  const size = signed?.size ?? 0;
  return (
    <>
      <div class={ok ? "notice good block" : "notice bad block"} role="status">
        <b>{ok ? `Verified through seq ${figure(size)}` : count(faults.length, "fault")}</b> on {moment(verifiedAt)},
        with {count(rows, "row")} compared.{" "}
        {checkpoint && `The first ${count(checkpoint.size, "event")} are as signed on ${moment(checkpoint.signedAt)}.`}
        {!ok && "Nothing was signed."}
        <Some of={faults} step={5}>
          {({ kind, seq, message }) => (
            <div key={message} class="text bullet">
              {seq === undefined ? kind : `${kind}, seq ${figure(seq)}`}: {message}
            </div>
          )}
        </Some>
      </div>
      {signed && head > size && <p class="notice warn">It does not cover the {count(head - size, "event")} since.</p>}
      {signed && (
        <Facts
          of={{ Root: <code class="hash">{signed.root}</code>, Signer: <code class="hash">{signed.publicKey}</code> }}
        />
      )}
      <div class="actions">
        {signed && (
          <Download name={`${space.name}-checkpoint-${size}.json`} of={signed}>
            Save the signed checkpoint
          </Download>
        )}
        <Download name={`${space.name}-verification-${verifiedAt.slice(0, 10)}.json`} of={report}>
          Save the report
        </Download>
      </div>
    </>
  );
}

function Download({ name, of, children }: { name: string; of: object; children: ComponentChildren }): VNode {
  return (
    <a class="button" download={name} href={`data:application/json,${encodeURIComponent(JSON.stringify(of, null, 2))}`}>
      {children}
    </a>
  );
}
