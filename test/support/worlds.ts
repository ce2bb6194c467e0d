import { createHash } from "node:crypto";

const PEOPLE = ["Ana", "Bo", "Cy"];
const WORDS = ["lunch", "deploy", "Lisbon", "budget", "peanuts", "Friday", "release", "garden"];
const NAMES = ["a", "b", "c"];
const VERSIONS = ["1.0.0", "1.5.0-rc.1", "2.0.0"];
/** Each range with the versions that it covers, so that the oracle needs no semver library. */
export const RANGES = { "<2.0.0-0": VERSIONS.slice(0, 2), ">=1.2.0": VERSIONS.slice(1), "*": VERSIONS, "3.x": [] };

/** A seeded history of valid events of every kind that bears on status. A talkative one is mostly statements and links. */
export function randomWorld(seed, length, talkative = false) {
  let state = 1 + (createHash("sha256").update(String(seed)).digest().readUInt32BE() % 2_147_483_646);
  const below = (bound) => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * bound);
  };
  const pick = (items) => items[below(items.length)];
  const some = (make) => Array.from({ length: 1 + below(2) + (below(5) === 0 ? 1 : 0) }, make);
  const events = [];
  const ofType = (types, before = events.length) => events.slice(0, before).filter(({ type }) => types.includes(type));
  const premise = () => ({ name: pick(NAMES), version: pick(VERSIONS) });
  const support = (before) => {
    const event = below(3) > 0 && pick(ofType(pick([["message", "record"], ["verdict"]]), before));
    return event ? { id: event.id } : premise();
  };
  const text = () => some(() => `${pick(WORDS)} ${pick(WORDS)}`).join(" ");
  const time = () => `2026-01-0${1 + below(talkative ? 4 : 9)}T00:00:00.000Z`;
  const audienceOf = (id) => events.find((event) => event.id === id).audience;

  const makers = {
    message() {
      const edited = below(3) === 0 && pick(ofType(["message"]));
      const fields = { text: text(), time: time() };
      if (edited) return { ...fields, speaker: edited.speaker, audience: edited.audience, supersedes: edited.id };
      const replyTo = below(4) === 0 ? pick(ofType(["message"]))?.id : undefined;
      return { ...fields, speaker: pick(PEOPLE), replyTo, audience: below(5) === 0 ? [pick(PEOPLE)] : undefined };
    },
    record() {
      const updated = below(2) === 0 && pick(ofType(["record"]));
      const citable = ofType(["message"]).filter(({ id }) => !updated || !audienceOf(id));
      if (citable.length === 0) return undefined;
      const supports = some(() => ({ id: pick(citable).id }));
      const owner = updated ? updated.owner : pick(PEOPLE);
      const statedBy = talkative && below(3) > 0 ? [pick(supports).id] : undefined;
      return { owner, source: pick(PEOPLE), layer: "core", text: text(), supports, statedBy, supersedes: updated?.id };
    },
    verdict() {
      const pending = below(6) === 0;
      const alternatives = below(3) === 0 ? some(() => some(() => support())) : undefined;
      return { claim: text(), supports: pending && below(2) ? [] : some(() => support()), alternatives, pending };
    },
    dependency() {
      const late = below(2) === 0 && pick(ofType(["verdict"]));
      if (!late) return { from: premise(), on: some(premise) };
      return { from: { id: late.id }, on: some(() => support(events.indexOf(late))) };
    },
    version: () => (below(2) ? premise() : undefined),
    invalidation() {
      const event = below(2) === 0 && pick(ofType(["message", "record", "verdict", "alias"]));
      const outside = below(3) === 0 ? { name: pick(NAMES), range: pick(Object.keys(RANGES)) } : premise();
      return { target: event ? { id: event.id } : outside, reason: "failed" };
    },
    reinstatement() {
      const lifted = pick(ofType(["invalidation"]));
      return lifted && { invalidation: lifted.id };
    },
    alias: () => (below(3) ? undefined : { speaker: pick(PEOPLE), name: pick([...PEOPLE, "Boss"]) }),
  };
  const types = [...Object.keys(makers), "message", "record", "verdict", "verdict", "dependency", "reinstatement"];
  const idOf = (...wanted) => pick(ofType(wanted))?.id;
  const talk = {
    link() {
      const between = [idOf("record"), idOf("record")];
      const relation = pick(["replaces", "outdates", "unrelated"]);
      return between[0] !== between[1] && { between, relation, withdraws: below(3) > 0 };
    },
    repeat: () => idOf("record") && { target: { id: idOf("record") }, supports: some(() => ({ id: idOf("message") })) },
    confirmation: () =>
      idOf("verdict") &&
      idOf("record") && { target: { id: idOf("verdict") }, seen: some(() => idOf("message", "record")) },
    verdict() {
      const said = () => ({
        id: idOf(...pick([["message"], ["message", "record"], ["message", "record", "verdict"]])),
      });
      const alternatives = below(5) === 0 ? [some(said)] : undefined;
      return idOf("message") && { claim: text(), supports: below(2) ? [said()] : some(said), alternatives };
    },
  };
  if (talkative) {
    Object.assign(makers, talk);
    types.push("message", "message", "record", "record", "record", "link", "link", "link", "repeat", "confirmation");
  }
  while (events.length < length) {
    const type = pick(types);
    const fields = makers[type]();
    if (fields) events.push(JSON.parse(JSON.stringify({ type, id: `e${events.length + 1}`, ...fields })));
  }
  return events;
}
