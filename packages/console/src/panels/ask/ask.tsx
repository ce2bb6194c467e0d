import type { VNode } from "preact";
import { go, hrefTo } from "../../state/address.js";
import { GROUP, useScene } from "../../state/scene.js";
import { Button } from "../../ui/buttons.js";
import { Field, submitting } from "../../ui/fields.js";
import { Page } from "../../ui/layout.js";
import { Empty } from "../../ui/states.js";
import { Answer } from "./answer.js";

export function Ask(): VNode {
  const { address, lens, nameOf, people = [] } = useScene();
  const { question, k, budget } = address;
  const ask = submitting((field) => {
    const [k, budget] = ["k", "budget"].map((name) => Number(field(name)) || undefined);
    go({ question: field("question"), k, budget });
  });
  const persons = people.filter(({ id }) => id !== GROUP).slice(0, 2);
  const examples = [...persons.map(({ name }) => `What do we know about ${name}?`), "What did the group decide?"];
  const sight = lens.viewer
    ? `From what ${nameOf(lens.viewer)} may see.`
    : "With private messages too. Choose “View as” to ask as one person.";
  return (
    <Page aside={<p class="text">{sight}</p>}>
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
