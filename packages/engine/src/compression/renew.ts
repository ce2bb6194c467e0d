import type { CertifyOptions } from "@minutebook/core";
import { currentVersionOf, eventsByType, type Lens, listCertificates } from "@minutebook/views";

const FIRST_MESSAGES = 20;
/** Each attempt may spend delta, so the next waits for evidence that could change the outcome. */
const GROWTH = 1.5;

/** For a space that keeps itself up to date and has no certificate: how to ask for one, if it is time to. */
export function renewalOf(lens: Lens): CertifyOptions | undefined {
  const messagesAt = (seq: number): number => eventsByType.count(lens.view, ["message"], seq);
  const latest = eventsByType.last(lens.view, ["certificate"], lens.position)?.seq ?? 0;
  const [last] = listCertificates(lens, { after: Math.max(0, latest - 1) });
  const isOutdated = last?.supports.some(({ name, version }) => currentVersionOf(lens, name) !== version);
  if (!isOutdated && messagesAt(lens.position) < Math.max(FIRST_MESSAGES, messagesAt(latest) * GROWTH))
    return undefined;
  if (!last?.criteria.lead || last.decision === "override") return {};
  const { lead, memoryTokens, ...criteria } = last.criteria;
  return { ...criteria, compressors: last.compressors.map(({ name }) => name), pool: last.pool?.prefix };
}
