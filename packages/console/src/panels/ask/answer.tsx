import type { RecallResult } from "@minutebook/client";
import type { RecalledMessage, RecallPlan, RecallRow } from "@minutebook/core";
import type { VNode } from "preact";
import { Context } from "../../memory/context.js";
import { ConversationLink, Message } from "../../memory/message.js";
import { RecordLine } from "../../memory/record.js";
import { hrefTo } from "../../state/address.js";
import { useScene } from "../../state/scene.js";
import { Badge, Card, Facts, Some, StatusBadge } from "../../ui/parts.js";
import { clip, count, moment } from "../../ui/words.js";

const SCOPES: Record<RecallPlan["scope"], string> = {
  people: "The people named",
  everyone: "Everyone, one by one",
  group: "The group",
  any: "Anyone",
};
const ROWS: Record<RecallRow["status"], string> = {
  found: "found",
  nothing_found: "nothing found",
  did_not_speak: "did not speak",
};
const MEANING: Record<RecallResult["embedder"], string | undefined> = {
  current: undefined,
  behind: "(the newest events are not embedded yet)",
  unavailable: "(the embedder failed: see Audit)",
  none: "(not searched: the server has no embedder)",
};

export function Answer({ result }: { result: RecallResult }): VNode {
  const { plan, messages, records, rows, context, cited } = result;
  const verdicts = [...result.verdicts, ...result.withdrawn];
  return (
    <>
      {result.weak && (
        <p class="notice warn">The evidence is too weak to answer from. Try other words, or a later position.</p>
      )}
      <div class="columns">
        <div class="stack">
          <Card title="Messages" aside={count(messages.length, "message")}>
            <Some of={messages}>{(row) => <Ranked key={row.id} row={row} />}</Some>
            {messages.length === 0 && <p class="muted">No message matches.</p>}
          </Card>
        </div>
        <div class="stack">
          <Card title="Records and verdicts" aside={count(records.length, "record")}>
            {rows.length > 0 && (
              <div class="chips">
                {rows.map(({ id, name, status }) => (
                  <Badge key={id} tone={status === "found" ? "good" : "plain"}>
                    <bdi>{name}</bdi>: {ROWS[status]}
                  </Badge>
                ))}
              </div>
            )}
            <Some of={records}>{(row) => <RecordLine key={row.id} row={row} />}</Some>
            {rows.map(({ id, message }) => message && <Ranked key={id} row={message} />)}
            {verdicts.map(({ id, claim, status }) => (
              <p key={id}>
                <StatusBadge status={status} />{" "}
                <a href={hrefTo({ panel: "verdicts", verdict: id })}>{clip(claim, 200)}</a>
              </p>
            ))}
            {records.length + verdicts.length === 0 && <p class="muted">No record or verdict bears on it.</p>}
          </Card>
          <Card title="The context that an agent gets" aside={`${count(cited.length, "item")} cited`}>
            <Context text={context} />
          </Card>
          {plan && <Plan plan={plan} embedder={result.embedder} />}
        </div>
      </div>
    </>
  );
}

function Plan({ plan, embedder }: { plan: RecallPlan; embedder: RecallResult["embedder"] }): VNode {
  const { nameOf } = useScene();
  const period = [plan.from && `from ${moment(plan.from)}`, plan.to && `to ${moment(plan.to)}`];
  return (
    <Card title="Plan">
      <Facts
        of={{
          About: plan.people.length > 0 ? plan.people.map(nameOf).join(", ") : SCOPES[plan.scope],
          "By words": plan.terms.map((term) => <code key={term}>{term}</code>),
          "By meaning": (
            <>
              <bdi>{plan.gist}</bdi> <span class="muted">{MEANING[embedder]}</span>
            </>
          ),
          Period: period.filter(Boolean).join(" "),
          Wants: `${plan.broad ? "A stretch of discussion" : "One fact"}, ${plan.history ? "with its history" : "as it stands"}`,
        }}
      />
    </Card>
  );
}

function Ranked({ row }: { row: RecalledMessage }): VNode {
  const parts = Object.entries(row.signals ?? {})
    .filter(([, value]) => Math.abs(value) >= 0.005)
    .sort(([, a], [, b]) => b - a);
  const { passage, text } = row;
  return (
    <Message row={passage ? { ...row, text: `…${text.slice(passage.start, passage.end)}…` } : row}>
      <div class="meta">
        <ConversationLink id={row.id} />
        <b>score {row.score.toFixed(2)}</b>
        {parts.map(([signal, value]) => (
          <span key={signal}>
            {signal} {value.toFixed(2)}
          </span>
        ))}
      </div>
    </Message>
  );
}
