import type { SummaryRow } from "@minutebook/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLoad } from "../../state/load.js";
import { useRead, useScene } from "../../state/scene.js";
import { Badge, Card, ItemLink, Name, Some, Words } from "../../ui/parts.js";
import { Loaded } from "../../ui/states.js";
import { count, date, percent } from "../../ui/words.js";
import { TOTAL_LOSS } from "./rounds.js";

const PAGE = 4;

export function Summaries(): VNode {
  /** Where each page so far began. */
  const [starts, setStarts] = useState<number[]>([]);
  const after = starts.at(-1);
  const page = useRead((space, lens) => space.summaries({ ...lens, after, limit: PAGE + 1 }), [after]);
  const rows = page.value ?? [];
  const paging = (
    <>
      <button type="button" disabled={starts.length === 0} onClick={() => setStarts(starts.slice(0, -1))}>
        Earlier
      </button>
      <button
        type="button"
        disabled={rows.length <= PAGE}
        onClick={() => setStarts([...starts, rows[PAGE - 1]?.seq ?? 0])}
      >
        Later
      </button>
    </>
  );
  return (
    <Card title="Summaries" aside={(rows.length > 0 || starts.length > 0) && paging}>
      <Loaded from={page}>
        {() =>
          rows.length === 0 ? (
            <p class="muted">
              None stands at this position. They are written under a certificate, with “Write summaries”.
            </p>
          ) : (
            rows.slice(0, PAGE).map((row) => <Pair key={row.id} row={row} />)
          )
        }
      </Loaded>
    </Card>
  );
}

function Pair({ row }: { row: SummaryRow }): VNode {
  const { text, supports, originalChars, violations } = row;
  const lost = Object.entries(row.losses).filter(([, loss]) => loss > 0);
  return (
    <article class="matter pair">
      <section aria-label="Original">
        <h3>
          Original · {count(supports.length, "message")} · {date(row.time)}
        </h3>
        <Some of={supports} step={8}>
          {({ id }) => <Said key={id} id={id} />}
        </Some>
      </section>
      <section aria-label="Summary">
        <h3>
          Summary{text !== undefined && ` · ${percent(text.length / originalChars)} of the size`} ·{" "}
          <ItemLink id={row.id}>details</ItemLink>
        </h3>
        {text === undefined ? (
          <p class="muted">
            {row.outcome === "failed" ? "The compressor failed" : "It broke a threshold"}, so the original is served.
          </p>
        ) : (
          <Words>{text}</Words>
        )}
        <div class="chips">
          {!row.certified && <Badge tone="bad">uncertified</Badge>}
          {text !== undefined && lost.length === 0 && <Badge tone="good">no measured loss</Badge>}
          {lost.map(([type, loss]) => (
            <Badge key={type} tone={violations.some((each) => each === type) ? "bad" : "warn"}>
              {type}: {percent(loss / TOTAL_LOSS)} lost
            </Badge>
          ))}
        </div>
      </section>
    </article>
  );
}

/** Read once: a message's words are the same at every position. */
function Said({ id }: { id: string }): VNode {
  const { space, lens } = useScene();
  const event = useLoad(() => space.get(id, lens), []);
  return (
    <Loaded from={event}>
      {(found) =>
        found.type === "message" && (
          <div class="said">
            <b>
              <Name id={found.speaker} />
            </b>
            <Words>{found.text}</Words>
          </div>
        )
      }
    </Loaded>
  );
}
