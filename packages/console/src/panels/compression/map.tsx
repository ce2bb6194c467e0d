import type { Cell, CertificateRow } from "@minutebook/core";
import type { VNode } from "preact";
import { Badge, Card } from "../../ui/parts.js";
import { figure, percent } from "../../ui/words.js";

/** Which compressor keeps which type of fact. */
export function CertificationMap({ row: { cells, compressors, criteria, route } }: { row: CertificateRow }): VNode {
  const types = [...new Set(cells.map(({ factType }) => factType))];
  return (
    <Card title="Certification map">
      <div class="scroll">
        <table class="map">
          <thead>
            <tr>
              <th>Compressor</th>
              {types.map((type) => (
                <th key={type}>
                  {type}
                  <small>may lose {percent(criteria.thresholds[type] ?? 1)}</small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {compressors.map(({ name, size, failures }) => (
              <tr key={name}>
                <th scope="row">
                  {name} {route.some(({ compressor }) => compressor === name) && <Badge tone="info">chosen</Badge>}
                  <small>
                    {percent(size)} of the size{failures > 0 && `, ${figure(failures)} failed`}
                  </small>
                </th>
                {types.map((type) => (
                  <MapCell
                    key={type}
                    cell={cells.find(({ compressor, factType }) => compressor === name && factType === type)}
                  />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="muted small">
        Each cell counts the memories that lost more than they may, of those with such a fact. ✓ means that the bound on
        that rate is within {percent(criteria.allowance)}. “Loss” bounds a new memory's, {criteria.level} times in 100.
      </p>
    </Card>
  );
}

function MapCell({ cell }: { cell: Cell | undefined }): VNode {
  if (!cell) return <td />;
  const { certified, violations, n, upperBound, lossBound, moreSamples } = cell;
  const [tone, sign, meaning] = certified
    ? ["good", "✓", "certified"]
    : moreSamples === null
      ? ["bad", "✕", "not certified"]
      : ["warn", "?", "too few samples"];
  return (
    <td class={tone} title={meaning}>
      <b>
        <span role="img" aria-label={meaning}>
          {sign}
        </span>{" "}
        {figure(violations)} of {figure(n)}
      </b>
      <small>rate ≤ {percent(upperBound)}</small>
      {lossBound !== null && <small>loss ≤ {percent(lossBound)}</small>}
      {!certified && moreSamples !== null && <small>needs {figure(moreSamples)} more</small>}
    </td>
  );
}
