import { message, newBook } from "./books.js";

/**
 * A scripted Writer. Each `subject=value` in a message is a record, which replaces the current one on that subject or
 * repeats it. `subject~value` puts it in real doubt instead, and `subject?value` in slight doubt.
 */
export const clerk = (name = "clerk", before = async (_window) => {}) => ({
  name,
  async write(window) {
    await before(window);
    const actions = [];
    const known = window.memory.recent(100).map(({ id, subject, text }) => ({ target: id, subject, text }));
    for (const { id, speaker, text: words } of window.messages) {
      for (const [, subject, sign, value] of words.matchAll(/(\w+)([=~?])(\w+)/g)) {
        const text = `${subject} ${value}${name === "clerk" ? "" : ` (${name})`}`;
        const old = known.find((each) => each.subject === subject);
        const fields = { owner: speaker, source: speaker, layer: "core", subject, text, supports: [id] };
        if (old?.text === text) {
          actions.push({ op: "REPEAT", target: old.target, supports: [id] });
          continue;
        }
        known.unshift({ target: actions.length, subject, text });
        const outdates = old && [{ target: old.target, confidence: sign === "~" ? 0.999 : 0.001 }];
        actions.push(
          old && sign === "=" ? { op: "UPDATE", target: old.target, ...fields } : { op: "ADD", ...fields, outdates },
        );
      }
    }
    return actions;
  },
});

/** A book whose Writer reads only when someone waits for it, with shorthands for its space. */
export async function newTalk(options = {}) {
  const opened = await newBook({ writer: clerk(), writerPauseMs: 600_000, ...options });
  const { space } = opened;
  return {
    ...opened,
    /** Appends a message, and has it read. */
    async say(id, speaker, text, fields = {}) {
      await space.append([message(id, speaker, text, fields)]);
      await space.settled();
    },
    texts: async (query = {}) => (await space.state(query)).map(({ text }) => text).sort(),
    idOf: async (text) => (await space.state({ history: true })).findLast((each) => each.text === text).id,
    statuses: (...ids) => Promise.all(ids.map(async (id) => (await space.check(id)).status)),
  };
}

export const onDay = (day, fields = {}) => ({ time: new Date(Date.UTC(2026, 2, day)).toISOString(), ...fields });
