import type { RemoteSpace } from "@minutebook/client";
import { type CertificateRow, type Consolidation, count, figure } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { go, hrefTo } from "../../state/address.js";
import { useRead, useScene } from "../../state/scene.js";
import { WriteButton } from "../../ui/buttons.js";
import { Select } from "../../ui/fields.js";
import { Badge, Bullet, ItemLink } from "../../ui/inline.js";
import { Card, Facts, List, Page } from "../../ui/layout.js";
import { Empty, Needs } from "../../ui/states.js";
import { percent } from "../../ui/words.js";
import { CertificationMap } from "./map.js";
import { LossByRound } from "./rounds.js";
import { Summaries } from "./summaries.js";

const FIRST_SUMMARIES = 50;
const COST = "Each attempt spends some of the space's delta, so later ones need more evidence";
const DECISIONS = {
  deploy: { label: "Certified", tone: "good" },
  refuse: { label: "Refused", tone: "warn" },
  override: { label: "Uncertified override", tone: "bad" },
} as const;

const allowsSummaries = ({ status, decision }: CertificateRow): boolean => status === "valid" && decision !== "refuse";

export function Compression(): VNode {
  const { address, isLive } = useScene();
  const rows = useRead((space, lens) => space.certificates(lens));
  const shown = rows?.find(({ id }) => id === address.certificate) ?? rows?.at(-1);
  const [written, setWritten] = useState<Consolidation>();
  const certify = async (space: RemoteSpace): Promise<void> => go({ certificate: (await space.certify()).id });
  const write = (space: RemoteSpace): Promise<void> => space.consolidate({ certificate: shown?.id }).then(setWritten);
  const choices = (rows ?? []).map(({ id, seq, decision, status }) => ({
    id,
    name: `Seq ${figure(seq)}: ${DECISIONS[decision].label}${status === "valid" ? "" : `, ${status}`}`,
  }));
  const tools = (
    <>
      {choices.length > 1 && (
        <Select label="Certificate" of={choices} value={shown?.id} set={(id) => go({ certificate: id })} />
      )}
      <WriteButton needs="admin" label="Certify" busy="Measuring compressors…" title={COST} run={certify} />
      {shown && allowsSummaries(shown) && (
        <WriteButton needs="admin" label="Write summaries" busy="Writing…" run={write} />
      )}
    </>
  );
  return (
    <Page aside={tools}>
      {written && written.certificate === shown?.id && (
        <p class={written.drift.alarm ? "notice bad" : "notice good"} role="status">
          Wrote {count(written.written, "summary", "summaries")}. {figure(written.violated)} broke a threshold, and{" "}
          {figure(written.failed)} failed.
          {written.drift.alarm && " Losses have drifted, so the certificate is withdrawn. Certify again."}
        </p>
      )}
      {rows && shown && (
        <>
          <WhatIsServed certificates={rows} shown={shown} />
          <Decision {...shown} />
          {shown.memories > 0 && <CertificationMap row={shown} />}
          {shown.memories > 0 && <LossByRound key={shown.id} {...shown} />}
          <Summaries />
        </>
      )}
      {rows?.length === 0 && (
        <Empty icon="compression" title="Nothing is certified at this position">
          History is compressed only once a compressor has been shown to keep each kind of fact.{" "}
          <Needs needed="admin" to="certify">
            {isLive ? "“Certify” measures them on this space." : "Move the slider forward, or go live to certify."}
          </Needs>
        </Empty>
      )}
    </Page>
  );
}

/** That depends on the summaries that stand, and not on the latest decision. */
function WhatIsServed(props: { certificates: CertificateRow[]; shown: CertificateRow }): ComponentChildren {
  const { space, lens } = useScene();
  const serving = useRead(async () => {
    const outdated = (await space.status()).outdatedCertificate;
    const standing = props.certificates.filter((row) => allowsSummaries(row) && row.id !== outdated?.id);
    // A certificate's summaries follow it in the log.
    const pages = standing.map(({ seq }) => space.summaries({ ...lens, after: seq, limit: FIRST_SUMMARIES }));
    const written = (await Promise.all(pages)).flat().filter(({ outcome }) => outcome === "written");
    return { under: standing.filter(({ id }) => written.some(({ certificate }) => certificate === id)), outdated };
  }, [props.certificates]);
  if (!serving) return null;
  const { under, outdated } = serving;
  return (
    <p class="notice info serving">
      <b>{under.length > 0 ? "Summaries are served" : "Only originals are served"}</b>
      {under.map(({ id, seq, decision }) => [
        ", under the ",
        <a key={id} href={hrefTo({ certificate: id })}>
          {decision === "deploy" ? "certificate" : "uncertified override"} at seq {figure(seq)}
        </a>,
      ])}
      . {under.length > 0 && props.shown.decision === "refuse" && "This refusal does not withdraw them."}
      {outdated && " Summaries that an earlier release certified are not served: certify again."}
    </p>
  );
}

function Decision(row: CertificateRow): VNode {
  const { decision, status, route, criteria, untested, borrowed, overrides, pool } = row;
  const { label, tone } = DECISIONS[decision];
  const title = (
    <>
      <Badge tone={status === "valid" ? tone : "plain"}>{label}</Badge>{" "}
      {route.map(({ compressor }) => compressor).join(" + ") || "No compressor may write summaries"}{" "}
      {status !== "valid" && <Badge>{status}</Badge>}
    </>
  );
  const figures = {
    "of the original size": route.length > 0 && percent(row.size),
    "memories (stretches of talk) measured": figure(row.memories),
    "of them from other spaces": pool?.memories && figure(pool.memories),
    "rounds, the worst counted": figure(criteria.rounds),
    "of memories may break a threshold": percent(criteria.allowance),
    "confidence, over all attempts": percent(1 - criteria.delta),
  };
  return (
    <Card title={title} aside={<ItemLink id={row.id}>Details</ItemLink>}>
      <Facts class="figures" of={figures} />
      <div class="notice warn">
        <List of={row.reasons}>{(reason) => <Bullet key={reason}>{reason}</Bullet>}</List>
      </div>
      {overrides && <p class="notice bad text">Overridden because: {overrides.reason}</p>}
      {borrowed && (
        <p class="notice info text">Borrowed: it was measured on the space {borrowed.space}, not on this one.</p>
      )}
      {decision === "deploy" && untested.length > 0 && (
        <p class="muted">Too rare to certify, but checked in each summary: {untested.join(", ")}.</p>
      )}
    </Card>
  );
}
