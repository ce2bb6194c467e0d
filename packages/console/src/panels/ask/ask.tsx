import type { VNode } from "preact";
import { Served } from "../../memory/context.js";
import { go, hrefTo } from "../../state/address.js";
import { GROUP, useScene, useServed } from "../../state/scene.js";
import { Field, submitting } from "../../ui/controls.js";
import { Page } from "../../ui/parts.js";
import { Empty } from "../../ui/states.js";
import { Answer } from "./answer.js";

export function Ask(): VNode {
  const { address, lens, nameOf, people = [] } = useScene();
  const { question } = address;
  const ask = submitting((field) => {
    const [k, budget] = ["k", "budget"].map((name) => Number(field(name)) || undefined);
    go({ question: field("question"), k, budget });
  });
  const persons = people.filter(({ id }) => id !== GROUP).slice(0, 2);
  const examples = [...persons.map(({ name }) => `What do we know about ${name}?`), "What did the group decide?"];
  const sight =
    lens.viewer === undefined
      ? "With private messages too. Choose “View as” to ask as one person."
      : `From what ${nameOf(lens.viewer)} may see.`;
  return (
    <Page tools={<p class="muted text">{sight}</p>}>
      <form class="actions" onSubmit={ask}>
        <Field
          label="Question"
          id="question"
          name="question"
          value={question}
          placeholder="What would an agent ask?"
          required
          wide
        />
        <Field label="Most messages" name="k" value={address.k} type="number" min={1} max={1000} placeholder="10" />
        <Field label="Token budget" name="budget" value={address.budget} type="number" min={1} placeholder="default" />
        <button type="submit" class="primary">
          Ask
        </button>
      </form>
      {question === undefined ? (
        <Empty icon="ask" title="See what an agent would be told">
          <p>The answer is evidence, not a model's reply. Type a question, or try one:</p>
          {examples.map((example) => (
            <a key={example} href={hrefTo({ question: example })}>
              {example}
            </a>
          ))}
        </Empty>
      ) : (
        <Asking key={question} question={question} />
      )}
    </Page>
  );
}

function Asking({ question }: { question: string }): VNode {
  const { k, budget } = useScene().address;
  const answer = useServed((space, lens) => space.recall(question, { ...lens, k, budget, explain: true }), [k, budget]);
  return <Served from={answer}>{(result) => <Answer result={result} />}</Served>;
}
