import type { Entry, Header, Ref } from "@minutebook/core";
import { entryAt, seqOf } from "../ledger/read.js";
import type { LedgerPart } from "../runtime/projection.js";
import type { Changes } from "../runtime/table.js";
import { hasStatus } from "./causes.js";
import { addLink, addVersion } from "./chains.js";
import { statingMessages } from "./links.js";
import { confirm, follow, tie } from "./news.js";
import { addInvalidation, addReinstatement, makeCurrent, nodeOf } from "./premises.js";
import { settle } from "./settle.js";
import { strike } from "./strikes.js";
import { isPremise, type Node, repeats } from "./tables.js";
import { addLateSupport, addSupports } from "./tally.js";

/** Adds an event to the support graph, then settles the nodes that it touched. It reads headers alone. */
export const tetherProjection: LedgerPart = {
  name: "tether",
  version: 5,
  fold({ entry, header }, changes) {
    const touched = add(changes, entry, header);
    if (touched.length > 0) settle(changes, entry.seq, touched);
  },
};

function add(changes: Changes, entry: Entry, header: Header): Node[] {
  const { seq } = entry;
  const nodesOf = (refs: readonly Ref[]): Node[] => refs.map((ref) => nodeOf(changes, seq, ref));
  switch (header.type) {
    case "message":
      return entry.chain === undefined ? [] : addVersion(changes, entry, header.supersedes);
    case "record":
      addSupports(changes, seq, [nodesOf(header.supports)]);
      return [
        ...addVersion(changes, entry, header.supersedes),
        ...tie(changes, seq, seq, statingMessages(changes, entry)),
      ];
    case "link":
      return addLink(changes, seq, header);
    case "repeat": {
      const [record, messages] = [seqOf(changes, header.target.id), nodesOf(header.supports)];
      for (const message of messages) repeats.add(changes, [record], seq, message);
      return [record, ...tie(changes, seq, record, messages)];
    }
    case "verdict": {
      const sets = [header.supports, ...(header.alternatives ?? [])].map(nodesOf);
      addSupports(changes, seq, sets, header.pending);
      follow(changes, seq, seq, sets.flat());
      return [seq];
    }
    case "confirmation":
      return confirm(changes, seq, header);
    case "certificate":
    case "summary": {
      const certificate = header.type === "summary" ? [{ id: header.certificate }] : [];
      addSupports(changes, seq, [nodesOf([...header.supports, ...certificate])]);
      return [seq];
    }
    case "dependency": {
      const from = nodeOf(changes, seq, header.from);
      const added = nodesOf(header.on).filter((support) => addLateSupport(changes, seq, from, support));
      if (!isPremise(from)) follow(changes, seq, from, added);
      return [from];
    }
    case "version":
      return makeCurrent(changes, seq, header);
    case "invalidation":
      return addInvalidation(changes, seq, header.target);
    case "reinstatement":
      return addReinstatement(changes, seq, seqOf(changes, header.invalidation));
    case "erasure": {
      // A strike that nothing lifts, at the erasure's own seq: so `requires` is judged the same on every replay.
      const struck = header.ids.map((id) => seqOf(changes, id)).filter((node) => hasStatus(entryAt(changes, node)));
      for (const node of struck) strike(changes, seq, node);
      return struck;
    }
    default:
      return [];
  }
}
