import type { CertificateRow, TOTAL_LOSS as CORE_TOTAL_LOSS, FactType, Measurement } from "@minutebook/core";
import type { VNode } from "preact";
import { useEvent } from "../../state/scene.js";
import { hueStyle } from "../../ui/inline.js";
import { Card, List } from "../../ui/layout.js";
import { percent } from "../../ui/words.js";

export const TOTAL_LOSS: typeof CORE_TOTAL_LOSS = 10_000;

/** A small chart for each type of fact, with a line for each compressor. */
export function LossByRound({ id, criteria }: CertificateRow): VNode {
  const event = useEvent(id);
  const measurements = event?.type === "certificate" ? event.measurements : [];
  const types = new Set(measurements.flatMap(({ meanLosses = {} }) => Object.keys(meanLosses) as FactType[]));
  const legend = measurements.map(({ compressor }, at) => (
    <span key={compressor} class="series hue" style={hueStyle(at)}>
      {compressor}
    </span>
  ));
  return (
    <Card title="Loss by round" aside={legend}>
      <small>
        The mean share of facts lost, from none to all, as a text is compressed {criteria.rounds} times over. The dashed
        line is the threshold.
      </small>
      <div class="charts">
        <List of={event ? [...types] : undefined} first={Infinity} empty="No rounds were measured.">
          {(type) => <Chart key={type} type={type} measurements={measurements} criteria={criteria} />}
        </List>
      </div>
    </Card>
  );
}

function Chart(props: { type: FactType; measurements: Measurement[]; criteria: CertificateRow["criteria"] }): VNode {
  const { type, measurements, criteria } = props;
  const shares = measurements.map(({ meanLosses }) => (meanLosses?.[type] ?? []).map((loss) => loss / TOTAL_LOSS));
  const described = measurements.map(({ compressor }, at) => `${compressor}: ${shares[at]?.map(percent).join(", ")}`);
  const lines = shares.map((each, at) => (
    <polyline
      key={at}
      class="hue"
      style={hueStyle(at)}
      points={[0, ...each].map((share, round) => `${round},${1 - share}`).join(" ")}
    />
  ));
  return (
    <figure>
      <figcaption>{type}</figcaption>
      <svg viewBox={`0 0 ${criteria.rounds} 1`} preserveAspectRatio="none" role="img">
        <title>{[`Loss of ${type} by round`, ...described].join("\n")}</title>
        {/* The first is drawn last, so that it shows where lines coincide. */}
        {lines.toReversed()}
        <path d={`M0 ${1 - (criteria.thresholds[type] ?? 1)}h${criteria.rounds}`} />
      </svg>
    </figure>
  );
}
