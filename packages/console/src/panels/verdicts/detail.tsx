import type { Explanation, Target } from "@minutebook/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Causes } from "../../memory/causes.js";
import { orNull, useLoad } from "../../state/load.js";
import { useRead, useScene } from "../../state/scene.js";
import { Card, ItemLink, StatusBadge } from "../../ui/parts.js";
import { Empty, Loaded } from "../../ui/states.js";
import { keyOf } from "../../ui/words.js";
import { Graph } from "./graph.js";
import { Invalidation } from "./invalidation.js";

const DEPTH = 6;

/** The target, what the server says would fall, and the premises between them, of which it lists none. */
function affectedBy(target: Target, ids: readonly string[], { nodes }: Explanation): Set<string> {
  const affected = new Set([keyOf(target), ...ids.map((id) => keyOf({ id }))]);
  const isAffected = (at: number): boolean => affected.has(keyOf(nodes[at]?.ref ?? { id: "" }));
  for (let size = 0; size < affected.size; ) {
    size = affected.size;
    for (const { ref, sets } of nodes) if (!("id" in ref) && sets.flat().some(isAffected)) affected.add(keyOf(ref));
  }
  return affected;
}

export function VerdictDetail({ id, struck }: { id: string; struck(): void }): VNode {
  const { space, head, lens, isLive } = useScene();
  const why = useRead((space, lens) => orNull(space.why(id, { ...lens, depth: DEPTH })));
  const [target, setTarget] = useState<Target>();
  const preview = useLoad(
    async () => (target && isLive ? { target, impact: await space.impact(target, { viewer: lens.viewer }) } : null),
    [target, head, isLive],
  );
  // An answer about the last target must never be shown over a button that strikes this one.
  const impact = preview.value?.target === target ? preview.value?.impact : undefined;
  const falling = impact ? [...impact.verdicts.map((row) => row.id), ...impact.records, ...impact.messages] : [];
  return (
    <div class="stack">
      <Loaded from={why}>
        {(explanation) =>
          explanation ? (
            <>
              <Card
                title={<bdi>{explanation.nodes[0]?.text ?? id}</bdi>}
                aside={
                  <>
                    <ItemLink id={id}>Details</ItemLink> <StatusBadge status={explanation.status} />
                  </>
                }
              >
                <Causes of={explanation} />
                <Graph
                  explanation={explanation}
                  affected={target && impact ? affectedBy(target, falling, explanation) : new Set()}
                  picked={target && keyOf(target)}
                  pick={setTarget}
                />
              </Card>
              <Invalidation
                target={target}
                struck={struck}
                pick={setTarget}
                preview={{ ...preview, value: impact, error: preview.isBusy && !impact ? undefined : preview.error }}
              />
            </>
          ) : (
            <Empty title="This verdict is not in view">
              <p>It came later, or is hidden from this viewer. Move the slider forward, or choose another.</p>
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
