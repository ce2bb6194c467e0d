import { count, type SummaryRow } from "@minutebook/core";
import type { VNode } from "preact";
import { EventLinkById } from "../../memory/event.js";
import { Badge, ItemLink, LongText } from "../../ui/inline.js";
import { Card, List, Section, usePaged } from "../../ui/layout.js";
import { date, percent } from "../../ui/words.js";
import { TOTAL_LOSS } from "./rounds.js";

const PAGE = 4;

export function Summaries(): VNode {
  const [rows, more] = usePaged(PAGE, (space, page) => space.summaries(page));
  return (
    <Card title="Summaries">
      <List of={rows} first={Infinity} empty="None stands at this position. “Write summaries” needs a certificate.">
        {(row) => <BesideOriginal key={row.id} {...row} />}
      </List>
      {more}
    </Card>
  );
}

function BesideOriginal({ id, text, supports, violations, ...row }: SummaryRow): VNode {
  const lost = Object.entries(row.losses).filter(([, loss]) => loss > 0);
  const whyNot = row.outcome === "failed" ? "The compressor failed" : "It broke a threshold";
  return (
    <article class="matter pair">
      <Section title={`Original · ${count(supports.length, "message")} · ${date(row.time)}`}>
        <List of={supports} first={8}>
          {({ id }) => (
            <p key={id}>
              <EventLinkById id={id} most={1500} />
            </p>
          )}
        </List>
      </Section>
      <Section title="Summary">
        {text === undefined ? <p class="muted">{whyNot}, so the original is served.</p> : <LongText>{text}</LongText>}
        <div class="meta">
          <ItemLink id={id}>Details</ItemLink>
          {text !== undefined && `${percent(text.length / row.originalChars)} of the size`}
          {!row.certified && <Badge tone="bad">uncertified</Badge>}
          {text !== undefined && lost.length === 0 && <Badge tone="good">no measured loss</Badge>}
          {lost.map(([type, loss]) => (
            <Badge key={type} tone={violations.some((each) => each === type) ? "bad" : "warn"}>
              {type}: {percent(loss / TOTAL_LOSS)} lost
            </Badge>
          ))}
        </div>
      </Section>
    </article>
  );
}
