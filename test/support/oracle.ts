import { RANGES } from "./worlds.js";

const keyOf = (ref) => ref.id ?? `${ref.name}@${ref.version}`;

function remembered(workOut) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, workOut(key))).get(key);
}

/** The support rule for one viewer, written the slow and obvious way. It shares no code with the engine. */
export function oracle(events, viewer = undefined) {
  const byId = new Map(events.map((event) => [event.id, event]));
  const of = remembered((type) => events.filter((event) => event.type === type));
  const live = of("invalidation").filter(({ id }) => !of("reinstatement").some((each) => each.invalidation === id));
  const late = (ref) => of("dependency").flatMap(({ from, on }) => (keyOf(from) === keyOf(ref) ? on : []));
  const get = ({ id }) => byId.get(id);
  const seqOf = (event) => events.indexOf(event);
  const stating = (record) => (record.statedBy ?? record.supports.map(({ id }) => id)).map((id) => byId.get(id));
  const repeating = (record) =>
    of("repeat").flatMap(({ target, supports }) => (get(target) === record ? supports.map(get) : []));
  const whenSaid = remembered((event) => {
    if (event.type === "message") return [Date.parse(event.time), seqOf(event), seqOf(event)];
    const time = Math.max(...stating(event).map((message) => Date.parse(message.time)));
    return [time, event.statedBy ? Math.max(...stating(event).map(seqOf)) : seqOf(event), seqOf(event)];
  });
  const bySaying = (a, b) =>
    whenSaid(a)
      .map((part, at) => part - whenSaid(b)[at])
      .find(Boolean) ?? 0;
  const tellers = (record) => (record.statedBy ? stating(record) : stating(record).sort(bySaying).slice(-1));

  const cut = new Set();
  const rootOf = (event) => (event.supersedes && !cut.has(event) ? rootOf(byId.get(event.supersedes)) : event);
  const endsOf = (link) => link.between.map((id) => byId.get(id)).sort(bySaying);
  for (const link of of("link")) {
    const [a, b] = endsOf(link);
    if (link.relation === "unrelated" && rootOf(a) === rootOf(b)) cut.add(seqOf(a) > seqOf(b) ? a : b);
  }

  /** The audiences that one must belong to. */
  function audiences(event) {
    if (event.type === "message")
      return event.audience ? [[...new Set([event.speaker, ...event.audience])].sort().join()] : [];
    return event.supersedes ? audiences(byId.get(event.supersedes)) : event.supports.map(get).flatMap(audiences);
  }
  const isNoNarrower = (event, than) => audiences(event).every((each) => audiences(than).includes(each));

  /** The records that have replaced a record, or may have. */
  const successors = remembered((older) => {
    const head = inForce(older);
    const latest = head && bySaying(head, older) > 0 ? head : older;
    const joins = (link, a, b) => [a, b].every((end) => endsOf(link).map(rootOf).includes(rootOf(end)));
    const linked = of("link").flatMap((link) => {
      const [from, to] = endsOf(link);
      if (link.relation === "unrelated" || rootOf(from) !== rootOf(older) || rootOf(to) === rootOf(older)) return [];
      if (
        of("link").some((each) => seqOf(each) > seqOf(link) && each.relation === "unrelated" && joins(each, from, to))
      )
        return [];
      const newer = inForce(to);
      if (!newer || bySaying(newer, to) < 0 || bySaying(to, latest) < 0) return [];
      const sure = link.relation === "replaces";
      return [{ older, newer, sure, withdraws: sure || link.withdraws }];
    });
    return [...(latest === older ? [] : [{ older, newer: latest, sure: true, withdraws: true }]), ...linked];
  });
  const replacer = (record) => successors(record).find(({ sure, newer }) => sure && isNoNarrower(newer, record))?.newer;
  const known = ({ older, newer }) => !viewer || (visible(older, viewer) && visible(newer, viewer));

  /** The successors of a message or record that the viewer knows of, and that a verdict has not taken into account. */
  function unheeded(verdict, statement) {
    const confirmed = of("confirmation").flatMap(({ target, seen }) => (get(target) === verdict ? seen : []));
    const cited = [...sets(verdict).flat().map(get), ...confirmed.map((id) => byId.get(id))];
    const records = of("record").filter((each) => [each, ...stating(each), ...repeating(each)].includes(statement));
    return records.flatMap(successors).filter((successor) => {
      const { newer, withdraws } = successor;
      if (!withdraws || !known(successor)) return false;
      if (statement.type === "message" && bySaying(newer, statement) < 0) return false;
      const stale = statement.type === "record" ? stating(statement) : [];
      return ![newer, ...tellers(newer), ...repeating(newer)].some(
        (each) => cited.includes(each) && !stale.includes(each),
      );
    });
  }

  /** What a ref is worth to the item that rests on it. */
  function worth(item, ref) {
    const [verdict, event] = [get(item), get(ref)];
    if (verdict?.type !== "verdict" || !event || event.type === "verdict") return status(ref);
    const stands = event.type === "record" ? intact(event) : status(ref) === "valid";
    return stands && unheeded(verdict, event).length === 0 ? "valid" : "withdrawn";
  }

  function strikes(ref) {
    const covers = ({ target }) =>
      target.range
        ? target.name === ref.name && RANGES[target.range].includes(ref.version)
        : keyOf(target) === keyOf(ref);
    const current = of("version").findLast(({ name }) => name === ref.name);
    return [...live.filter(covers), ...(current && current.version !== ref.version ? [current] : [])].map(
      ({ id }) => id,
    );
  }

  function premiseFailed(premise) {
    const reached = new Map([[keyOf(premise), premise]]);
    for (const each of reached.values()) for (const next of late(each)) reached.set(keyOf(next), next);
    return [...reached.values()].some((each) => strikes(each).length > 0);
  }

  const intact = remembered((event) => {
    const isAlone = !event.supersedes && !events.some(({ supersedes }) => supersedes === event.id);
    const isRepeated = repeating(event).some(
      (each) =>
        status(each) === "valid" && isNoNarrower(each, event) && (isAlone || whenSaid(each)[0] >= whenSaid(event)[0]),
    );
    return (
      strikes({ id: event.id }).length === 0 &&
      (isRepeated || (event.supports ?? []).every((ref) => status(ref) === "valid"))
    );
  });

  const inForce = remembered((event) => {
    const chain = of(event.type).filter((other) => rootOf(other) === rootOf(event) && intact(other));
    return (event.type === "record" ? chain.sort(bySaying) : chain).at(-1);
  });

  function sets(ref) {
    const event = byId.get(ref.id);
    if (!event) return [late(ref)];
    return event.supports ? [event.supports, ...(event.alternatives ?? [])].map((set) => [...set, ...late(ref)]) : [];
  }

  const statuses = new Map();
  function status(ref) {
    if (!statuses.has(keyOf(ref))) statuses.set(keyOf(ref), workOut(ref));
    return statuses.get(keyOf(ref));
  }

  function workOut(ref) {
    if (!ref.id) return premiseFailed(ref) ? "withdrawn" : "valid";
    const event = byId.get(ref.id);
    if (event.type === "message") return inForce(event) === event ? "valid" : "withdrawn";
    if (event.type === "record") return inForce(event) === event && !replacer(event) ? "valid" : "withdrawn";
    const unbroken = sets(ref).filter((set) => set.every((each) => worth(ref, each) !== "withdrawn"));
    if (strikes(ref).length > 0 || unbroken.length === 0) return "withdrawn";
    if (event.pending && late(ref).length === 0) return "pending";
    return unbroken.some((set) => set.every((each) => worth(ref, each) === "valid")) ? "valid" : "pending";
  }

  /** The events that bring a ref down directly, for the item that rests on it. */
  function blows(ref, item = undefined) {
    const event = byId.get(ref.id);
    if (!event || event.type === "verdict" || !intact(event)) return strikes(ref);
    if (event.type === "message" && inForce(event) !== event) return [inForce(event).id];
    const news = unheeded(get(item), event).map(({ newer }) => newer);
    const told = status(ref) === "valid" ? news.flatMap((each) => [...tellers(each), ...repeating(each)]) : news;
    return told.map(({ id }) => id);
  }

  /** How many steps lie between some fallen supports, each with its item, and the nearest that is brought down directly. */
  function distance(edges) {
    const fallen = edges.filter(([item, ref]) => worth(item, ref) === "withdrawn");
    if (fallen.some(([item, ref]) => blows(ref, item).length > 0)) return 0;
    const next = [...new Map(fallen.map(([, ref]) => [keyOf(ref), ref])).values()];
    return (
      1 +
      distance(
        next.flatMap((item) =>
          sets(item)
            .flat()
            .map((ref) => [item, ref]),
        ),
      )
    );
  }

  function visible(ref, viewer) {
    const event = byId.get(ref.id);
    if (!event) return true;
    if (event.type === "message") return !event.audience || [event.speaker, ...event.audience].includes(viewer);
    const behind = [...sets(ref).flat(), ...(event.supersedes ? [{ id: event.supersedes }] : [])];
    return behind.every((each) => visible(each, viewer));
  }

  const outdatedBy = (record) =>
    [
      ...new Set(
        successors(record)
          .filter(known)
          .map(({ newer }) => newer.id),
      ),
    ].sort();

  return { of, status, worth, outdatedBy, intact, sets, blows, distance, visible };
}
