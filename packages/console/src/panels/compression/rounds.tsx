import type { CertificateRow, TOTAL_LOSS as CORE_TOTAL_LOSS, FactType, Measurement } from "@minutebook/core";
import type { VNode } from "preact";
import { useLoad } from "../../state/load.js";
import { useScene } from "../../state/scene.js";
import { Card } from "../../ui/parts.js";
import { Loaded } from "../../ui/states.js";
import { percent } from "../../ui/words.js";

export const TOTAL_LOSS: typeof CORE_TOTAL_LOSS = 10_000;

const PLOT = { left: 34, top: 8, width: 150, height: 84 };
const HUES = 8;

/** A small chart for each type of fact, with a line for each compressor. */
export function LossByRound({ row }: { row: CertificateRow }): VNode {
  const { space, lens } = useScene();
  const event = useLoad(() => space.get(row.id, { viewer: lens.viewer }), []);
  return (
    <Card title="Loss by round" aside="the mean share of facts lost, as a text is compressed again and again">
      <Loaded from={event}>
        {(found) => {
          const measurements = found.type === "certificate" ? found.measurements : [];
          const types = [
            ...new Set(measurements.flatMap(({ meanLosses = {} }) => Object.keys(meanLosses) as FactType[])),
          ];
          if (types.length === 0)
            return <p class="muted">No rounds were measured. Certify again when there is more history.</p>;
          return (
            <>
              <div class="chips">
                {measurements.map(({ compressor }, at) => (
                  <span key={compressor} class={`series hue-${at % HUES}`}>
                    {compressor}
                  </span>
                ))}
                <span class="series threshold">threshold</span>
              </div>
              <div class="charts">
                {types.map((type) => (
                  <Chart key={type} type={type} measurements={measurements} criteria={row.criteria} />
                ))}
              </div>
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

function Chart(props: { type: FactType; measurements: Measurement[]; criteria: CertificateRow["criteria"] }): VNode {
  const { type, measurements, criteria } = props;
  const x = (round: number): number => PLOT.left + (PLOT.width * round) / criteria.rounds;
  const y = (share: number): number => PLOT.top + PLOT.height * (1 - share);
  const across = (share: number): string => `M${x(0)} ${y(share)}h${PLOT.width}`;
  const lines = measurements.map(({ compressor, meanLosses }) => ({
    compressor,
    shares: (meanLosses?.[type] ?? []).map((loss) => loss / TOTAL_LOSS),
  }));
  const described = lines.map(({ compressor, shares }) => `${compressor}: ${shares.map(percent).join(", ")}`);
  return (
    <figure>
      <figcaption>{type}</figcaption>
      <svg viewBox="0 0 192 112" role="img">
        <title>{[`Loss of ${type} by round`, ...described].join("\n")}</title>
        {[0, 0.5, 1].map((share) => (
          <g key={share}>
            <path class="grid" d={across(share)} />
            <text x={PLOT.left - 5} y={y(share) + 3} text-anchor="end">
              {percent(share)}
            </text>
          </g>
        ))}
        <text x={x(0)} y={107}>
          original
        </text>
        <text x={x(criteria.rounds)} y={107} text-anchor="end">
          round {criteria.rounds}
        </text>
        <path class="threshold" d={across(criteria.thresholds[type] ?? 1)} />
        {/* The first is drawn last, so that it shows where lines coincide. */}
        {lines
          .map(({ compressor, shares }, at) => (
            <polyline
              key={compressor}
              class={`hue-${at % HUES}`}
              points={[0, ...shares].map((share, round) => `${x(round)},${y(share)}`).join(" ")}
            />
          ))
          .toReversed()}
      </svg>
    </figure>
  );
}
