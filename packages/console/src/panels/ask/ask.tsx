import { count, type RecalledMessage, type RecallPlan, type RecallResult } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { Context, useLoggedRead } from "../../memory/context.js";
import { ConversationLink, Message } from "../../memory/message.js";
import { RecordLine } from "../../memory/record.js";
import { go, hrefTo } from "../../state/address.js";
import { GROUP, useScene } from "../../state/scene.js";
import { Button } from "../../ui/buttons.js";
import { Field, submitting } from "../../ui/fields.js";
import { Badge, Text } from "../../ui/inline.js";
import { Card, Facts, List, Page } from "../../ui/layout.js";
import { Empty } from "../../ui/states.js";
import { moment } from "../../ui/words.js";

export function Ask(): VNode {
  const { address, lens, nameOf, people = [] } = useScene();
  const { question, k, budget } = address;
  const ask = submitting((field) => {
    const [k, budget] = ["k", "budget"].map((name) => Number(field(name)) || undefined);
    go({ question: field("question"), k, budget });
  });
  const persons = people.filter(({ id }) => id !== GROUP).slice(0, 2);
  const examples = [...persons.map(({ name }) => `What do we know about ${name}?`), "What did the group decide?"];
  const whoseView = lens.viewer
    ? `From what ${nameOf(lens.viewer)} may see.`
    : "With private messages too. Choose “View as” to ask as one person.";
  return (
    <Page aside={<p class="text">{whoseView}</p>}>
      <form class="actions" onSubmit={ask}>
        <Field label="Question" id="question" name="question" value={question} required class="wide" />
        <Field label="Most messages" name="k" value={k} type="number" min={1} max={1000} placeholder="10" />
        <Field label="Token budget" name="budget" value={budget} type="number" min={1} placeholder="default" />
        <Button type="submit" class="primary" label="Ask" />
      </form>
      {question ? (
        <Answer key={question} question={question} k={k} budget={budget} />
      ) : (
        <Empty icon="ask" title="See what an agent would be told">
          The answer is evidence, not a model's reply. Type a question, or try one:
          {examples.map((example) => (
            <a key={example} href={hrefTo({ question: example })}>
              {example}
            </a>
          ))}
        </Empty>
      )}
    </Page>
  );
}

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

function Answer({ question, k, budget }: { question: string; k?: number; budget?: number }): ComponentChildren {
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
