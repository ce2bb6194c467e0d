import type { RemoteSpace } from "@minutebook/client";
import type { CertificateRow, Consolidation } from "@minutebook/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { go, hrefTo } from "../../state/address.js";
import { may, useRead, useScene } from "../../state/scene.js";
import { Act } from "../../ui/controls.js";
import { Badge, Card, ItemLink, Page, StatusBadge } from "../../ui/parts.js";
import { Empty, Loaded, NeedsRole } from "../../ui/states.js";
import { count, figure, percent } from "../../ui/words.js";
import { CertificationMap } from "./map.js";
import { LossByRound } from "./rounds.js";
import { Summaries } from "./summaries.js";

const FIRST_SUMMARIES = 50;

const DECISIONS = {
  deploy: { label: "Certified", tone: "good" },
  refuse: { label: "Refused", tone: "warn" },
  override: { label: "Uncertified override", tone: "bad" },
} as const;

export function Compression(): VNode {
  const { grant, address, isLive } = useScene();
  const certificates = useRead((space, lens) => space.certificates(lens));
  const rows = certificates.value ?? [];
  const shown = rows.find(({ id }) => id === address.certificate) ?? rows.at(-1);
  const [written, setWritten] = useState<Consolidation>();
  const certify = async (space: RemoteSpace): Promise<void> => go({ certificate: (await space.certify()).id });
  const tools = (
    <>
      {rows.length > 1 && (
        <select
          aria-label="Certificate"
          value={shown?.id}
          onChange={(event) => go({ certificate: event.currentTarget.value })}
        >
          {rows.map(({ id, seq, decision, status }) => (
            <option key={id} value={id}>
              Seq {figure(seq)}: {DECISIONS[decision].label}
              {status !== "valid" && `, ${status}`}
            </option>
          ))}
        </select>
      )}
      <Act
        needs="admin"
        label="Certify"
        busy="Measuring compressors…"
        title="Each attempt spends some of the space's delta, so later ones need more evidence"
        run={certify}
      />
      {shown?.status === "valid" && shown.decision !== "refuse" && (
        <Act
          needs="admin"
          label="Write summaries"
          busy="Writing summaries…"
          run={(space) => space.consolidate({ certificate: shown.id }).then(setWritten)}
        />
      )}
    </>
  );
  return (
    <Page tools={tools}>
      {written && written.certificate === shown?.id && (
        <p class={written.drift.alarm ? "notice bad" : "notice good"} role="status">
          Wrote {count(written.written, "summary", "summaries")}. {figure(written.violated)} broke a threshold, and{" "}
          {figure(written.failed)} failed.
          {written.drift.alarm && " Losses have drifted, so the certificate is withdrawn. Certify again."}
        </p>
      )}
      <Loaded from={certificates}>
        {() =>
          shown ? (
            <>
              <Serving certificates={rows} shown={shown} />
              <Decision row={shown} />
              {shown.memories > 0 && [
                <CertificationMap key="map" row={shown} />,
                <LossByRound key={shown.id} row={shown} />,
              ]}
              <Summaries />
            </>
          ) : (
            <Empty icon="compression" title="Nothing is certified at this position">
              <p>
                History is compressed only once a compressor has been shown to keep each kind of fact.{" "}
                {isLive
                  ? "“Certify” measures them on this space, and logs a certificate or a refusal."
                  : "Move the slider forward, or go live to certify."}
              </p>
              {!may(grant, "admin") && <NeedsRole needed="admin" to="certify" />}
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

/** What is served depends on the summaries that stand, and not on the latest decision. */
function Serving({ certificates, shown }: { certificates: CertificateRow[]; shown: CertificateRow }): VNode {
  const serving = useRead(
    async (space, lens) => {
      const { outdatedCertificate: outdated } = await space.status();
      const standing = certificates.filter(
        ({ id, status, decision }) => status === "valid" && decision !== "refuse" && id !== outdated?.id,
      );
      // A certificate's summaries follow it in the log.
      const pages = await Promise.all(
        standing.map(({ seq }) => space.summaries({ ...lens, after: seq, limit: FIRST_SUMMARIES })),
      );
      const used = new Set(pages.flat().map(({ outcome, certificate }) => outcome === "written" && certificate));
      return { under: standing.filter(({ id }) => used.has(id)), isOutdated: outdated !== undefined };
    },
    [certificates],
  );
  return (
    <Loaded from={serving}>
      {({ under, isOutdated }) => (
        <p class="notice info block serving">
          <b>{under.length > 0 ? "Summaries are served" : "Only originals are served"}</b>
          {under.map(({ id, seq, decision }) => (
            <span key={id}>
              , under the{" "}
              <a href={hrefTo({ certificate: id })}>
                {decision === "deploy" ? "certificate" : "uncertified override"} at seq {figure(seq)}
              </a>
            </span>
          ))}
          . {under.length > 0 && shown.decision === "refuse" && "This refusal does not withdraw them."}
          {isOutdated && " Summaries that an earlier release certified are not served: certify again."}
        </p>
      )}
    </Loaded>
  );
}

function Decision({ row }: { row: CertificateRow }): VNode {
  const { decision, route, criteria, untested, borrowed, overrides, pool } = row;
  const { label, tone } = DECISIONS[decision];
  const figures = {
    "of the original size": route.length > 0 ? percent(row.size) : undefined,
    "memories measured": figure(row.memories),
    "of them from other spaces": pool?.memories ? figure(pool.memories) : undefined,
    "rounds, the worst counted": figure(criteria.rounds),
    "of memories may break a threshold": percent(criteria.allowance),
    "confidence, over all attempts": percent(1 - criteria.delta),
  };
  return (
    <Card
      title={
        <>
          <Badge tone={row.status === "valid" ? tone : "plain"}>{label}</Badge>{" "}
          {route.map(({ compressor }) => compressor).join(" + ") || "No compressor may write summaries"}
        </>
      }
      aside={
        <>
          <ItemLink id={row.id}>Details</ItemLink> {row.status !== "valid" && <StatusBadge status={row.status} />}
        </>
      }
    >
      <div class="figures">
        {Object.entries(figures).map(
          ([meaning, value]) =>
            value && (
              <div key={meaning}>
                <b>{value}</b> {meaning}
              </div>
            ),
        )}
      </div>
      {row.reasons.length > 0 && (
        <div class="notice warn block">
          {row.reasons.map((reason) => (
            <div key={reason} class="text bullet">
              {reason}
            </div>
          ))}
        </div>
      )}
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
