import type { RecallResult } from "@minutebook/client";
import type { RecalledMessage, RecallPlan } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { Context, useLoggedRead } from "../../memory/context.js";
import { ConversationLink, Message } from "../../memory/message.js";
import { RecordLine } from "../../memory/record.js";
import { hrefTo } from "../../state/address.js";
import { useScene } from "../../state/scene.js";
import { Badge, Text } from "../../ui/inline.js";
import { Card, Facts, List } from "../../ui/layout.js";
import { count, moment } from "../../ui/words.js";

const SCOPES: Record<RecallPlan["scope"], string> = {
  people: "The people named",
  everyone: "Everyone, one by one",
  group: "The group",
  any: "Anyone",
};
const MEANING: Record<RecallResult["embedder"], string | undefined> = {
  current: undefined,
  behind: "(the newest events are not embedded yet)",
  unavailable: "(the embedder failed: see Audit)",
  none: "(not searched: the server has no embedder)",
};

export function Answer({ question, k, budget }: { question: string; k?: number; budget?: number }): ComponentChildren {
  const options = { k, budget, explain: true };
  const [result, notice] = useLoggedRead((space, lens) => space.recall(question, { ...lens, ...options }), [k, budget]);
  if (!result) return null;
  const { plan, messages, records, rows, context, cited, weak } = result;
  const verdicts = [...result.verdicts, ...result.withdrawn];
  return (
    <>
      {notice}
      {weak && (
        <p class="notice warn">The evidence is too weak to answer from. Try other words, or a later position.</p>
      )}
      <div class="columns">
        <Card title="Messages" aside={count(messages.length, "message")}>
          <List of={messages} empty="No message matches.">
            {(row) => <Ranked key={row.id} row={row} />}
          </List>
        </Card>
        <div class="stack">
          <Card title="Records and verdicts" aside={count(records.length, "record")}>
            <List of={rows}>
              {({ id, name, status, message }) => (
                <div key={id}>
                  <Text>{name}</Text>{" "}
                  <Badge tone={status === "found" ? "good" : "plain"}>{status.replaceAll("_", " ")}</Badge>
                  {message && <Ranked row={message} />}
                </div>
              )}
            </List>
            <List of={records} empty={verdicts.length > 0 ? undefined : "No record or verdict bears on it."}>
              {(row) => <RecordLine key={row.id} row={row} />}
            </List>
            {verdicts.map(({ id, claim, status }) => (
              <a key={id} href={hrefTo({ panel: "verdicts", verdict: id })}>
                <Badge>{status}</Badge> <Text>{claim}</Text>
              </a>
            ))}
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
  const period = [plan.from && `from ${moment(plan.from)}`, plan.to && `to ${moment(plan.to)}`];
  const facts = {
    About: plan.people.map(useScene().nameOf).join(", ") || SCOPES[plan.scope],
    "By words": plan.terms.map((term) => <code key={term}>{term}</code>),
    "By meaning": `${plan.gist} ${MEANING[embedder] ?? ""}`,
    Period: period.filter(Boolean).join(" "),
    Wants: `${plan.broad ? "A stretch of discussion" : "One fact"}, ${plan.history ? "with its history" : "as it stands"}`,
  };
  return (
    <Card title="How the question was read">
      <Facts of={facts} />
    </Card>
  );
}

function Ranked({ row }: { row: RecalledMessage }): VNode {
  const { passage, text, score, signals = {} } = row;
  const parts = Object.entries(signals).filter(([, value]) => Math.abs(value) >= 0.005);
  const largestFirst = parts.sort(([, a], [, b]) => b - a).map(([signal, value]) => `${signal} ${value.toFixed(2)}`);
  return (
    <Message row={passage ? { ...row, text: `…${text.slice(passage.start, passage.end)}…` } : row}>
      <ConversationLink id={row.id} />
      <b>score {score.toFixed(2)}</b>
      {largestFirst.join(" · ")}
    </Message>
  );
}
