import type { Cell, CertificateRow, FactType } from "@minutebook/core";
import type { VNode } from "preact";
import { Card, type Tone } from "../../ui/parts.js";
import { figure, percent } from "../../ui/words.js";

/** Which compressor keeps which type of fact, and what the decision therefore made of each. */
export function CertificationMap({ row }: { row: CertificateRow }): VNode {
  const { cells, compressors, criteria, required, untested } = row;
  const types = [...new Set(cells.map(({ factType }) => factType))];
  const roleOf = (type: FactType): string =>
    required.includes(type) ? "required" : untested.includes(type) ? "only checked in each summary" : "not asked for";
  return (
    <Card title="Certification map">
      <div class="scroll">
        <table class="map">
          <thead>
            <tr>
              <th>Type of fact</th>
              {compressors.map(({ name, size, failures }) => (
                <th key={name}>
                  {name}
                  <small>
                    {percent(size)} of the size{failures > 0 && `, ${figure(failures)} failed`}
                  </small>
                </th>
              ))}
            </tr>
            <tr class="outcomes">
              <th scope="row">Outcome</th>
              {compressors.map((compressor) => {
                const [tone, outcome] = outcomeOf(compressor, row);
                return (
                  <td key={compressor.name} class={tone}>
                    {outcome}
                  </td>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {types.map((type) => (
              <tr key={type}>
                <th scope="row">
                  {type}
                  <small>
                    {roleOf(type)}, may lose {percent(criteria.thresholds[type] ?? 1)}
                  </small>
                </th>
                {cells
                  .filter(({ factType }) => factType === type)
                  .map((cell) => (
                    <MapCell key={cell.compressor} cell={cell} row={row} />
                  ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="muted small">
        Each cell counts the memories that lost more than they may, of those with such a fact. ✓ means that the bound on
        that rate is within {percent(criteria.allowance)}, and every required type needs one. “Loss” bounds a new
        memory's, {criteria.level} times in 100.
      </p>
    </Card>
  );
}

/** A refusal that spent no attempt: nothing could have passed, however little it lost. Its reason is about the lead. */
function isTooFew({ decision, attempt }: CertificateRow): boolean {
  return decision === "refuse" && attempt === undefined;
}

function outcomeOf({ name, size }: CertificateRow["compressors"][number], row: CertificateRow): [Tone, string] {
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
  return [
    "plain",
    route.length > 0 && row.size <= size ? "Not used: another is smaller" : "Not used: it is only measured",
  ];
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
      <b>
        <span role="img" aria-label={meaning}>
          {sign}
        </span>{" "}
        {figure(violations)} of {figure(n)}
      </b>
      <small>{bounds.filter(Boolean).join(", ")}</small>
    </td>
  );
}
