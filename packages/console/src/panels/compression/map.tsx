import { type Cell, type CertificateRow, type FactType, figure } from "@minutebook/core";
import type { VNode } from "preact";
import type { Tone } from "../../ui/inline.js";
import { Card } from "../../ui/layout.js";
import { percent } from "../../ui/words.js";

type Compressor = CertificateRow["compressors"][number];

/** Which compressor keeps which type of fact, and what the decision therefore made of each. */
export function CertificationMap({ row }: { row: CertificateRow }): VNode {
  const { cells, compressors, criteria, required, untested } = row;
  const roleOf = (type: FactType): string =>
    required.includes(type) ? "required" : untested.includes(type) ? "only checked in each summary" : "not asked for";
  return (
    <Card title="Certification map">
      <small>
        “2 of 18” means that 2 of the 18 memories with such a fact lost more than they may. “Rate” bounds that share
        over all memories: ✓ is within {percent(criteria.allowance)}, ✕ is not, and ? needs more memories to tell. Every
        required type needs a ✓. “Loss” bounds what a new memory loses, {criteria.level} times in 100.
      </small>
      <table class="map">
        <tr class="outcomes">
          <th>Type of fact</th>
          {compressors.map((compressor) => (
            <Heading key={compressor.name} compressor={compressor} row={row} />
          ))}
        </tr>
        {[...Map.groupBy(cells, ({ factType }) => factType)].map(([type, ofType]) => (
          <tr key={type}>
            <th scope="row">
              {type}
              <small>{`${roleOf(type)}, may lose ${percent(criteria.thresholds[type] ?? 1)}`}</small>
            </th>
            {ofType.map((cell) => (
              <MapCell key={cell.compressor} cell={cell} row={row} />
            ))}
          </tr>
        ))}
      </table>
    </Card>
  );
}

function Heading({ compressor, row }: { compressor: Compressor; row: CertificateRow }): VNode {
  const { name, size, failures } = compressor;
  const [tone, outcome] = outcomeOf(compressor, row);
  return (
    <th scope="col" class={tone}>
      {name}
      <small>{`${percent(size)} of the size${failures > 0 ? `, ${figure(failures)} failed` : ""}`}</small>
      <p>{outcome}</p>
    </th>
  );
}

/** A refusal that spent no attempt: nothing could have passed, however little it lost. Its reason is about the lead. */
function isTooFew({ decision, attempt }: CertificateRow): boolean {
  return decision === "refuse" && attempt === undefined;
}

function outcomeOf({ name, size }: Compressor, row: CertificateRow): [Tone, string] {
  const { cells, route, required, untested, decision } = row;
  if (route.some(({ compressor }) => compressor === name))
    return decision === "override" ? ["bad", "Used in spite of the refusal"] : ["good", "Chosen"];
  if (isTooFew(row) && name === row.criteria.lead) return ["warn", "Not used: too few samples to tell"];
  const missed = cells.filter(({ compressor, certified }) => compressor === name && !certified);
  const lost = missed.filter(
    ({ factType, moreSamples }) => moreSamples === null && [...required, ...untested].includes(factType),
  );
  const unsure = missed.filter(({ factType }) => required.includes(factType));
  const typesOf = (some: Cell[]): string => some.map(({ factType }) => factType).join(", ");
  if (lost.length > 0) return ["bad", `Not used: it loses ${typesOf(lost)}`];
  if (unsure.length > 0) return ["warn", `Not used: too few samples of ${typesOf(unsure)}`];
  if (size >= 1) return ["plain", "Not used: it saves nothing"];
  return ["plain", `Not used: ${route.length > 0 && row.size <= size ? "another is smaller" : "it is only measured"}`];
}

function MapCell({ cell, row }: { cell: Cell; row: CertificateRow }): VNode {
  const { certified, violations, n, upperBound, lossBound, moreSamples } = cell;
  const [tone, sign, meaning] = certified
    ? ["good", "✓", "passes"]
    : moreSamples === null && !(isTooFew(row) && cell.compressor === row.criteria.lead)
      ? ["bad", "✕", "fails"]
      : [row.required.includes(cell.factType) ? "warn" : "plain", "?", "too few samples"];
  const bounds = [
    n > 0 && `rate ≤ ${percent(upperBound)}`,
    lossBound !== null && `loss ≤ ${percent(lossBound)}`,
    !certified && moreSamples !== null && !isTooFew(row) && `needs ${figure(moreSamples)} more`,
  ];
  return (
    <td class={tone} title={meaning}>
      <b>{`${sign} ${figure(violations)} of ${figure(n)}`}</b>
      <span class="unseen">{meaning}</span>
      <small>{bounds.filter(Boolean).join(", ")}</small>
    </td>
  );
}
