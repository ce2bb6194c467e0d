/** Seeded conversations with facts planted in small talk. The truth is known, and no scorer had a say in it. */
export function seeded(seed: number): () => number {
  let state = seed * 7919 + 13;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export interface Planted {
  type: "name" | "date" | "identifier" | "number" | "quantity" | "order";
  text: string;
  /** The same sentence with the fact altered. */
  broken: string;
}

const SMALL_TALK = [
  "I suppose that we could talk it through again, as it is not really clear to me what we want.",
  "Yeah, that sounds about right to me, and I would not worry too much about the rest of it.",
  "Well, it seems a good idea, although I do wonder whether anybody has asked the others.",
  "Okay, let me think about that for a bit, because there is a lot to take in here.",
];

export function plant(random: () => number): Planted[] {
  const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)] as T;
  const either = (type: Planted["type"], frame: string, [right, wrong]: readonly string[]): Planted => ({
    type,
    text: frame.replace("_", () => right ?? ""),
    broken: frame.replace("_", () => wrong ?? ""),
  });
  const n = 21 + Math.floor(random() * 70);
  const [a, b] = pick([
    ["drain the tank", "swap the filter"],
    ["freeze the branch", "tag the release"],
    ["soak the beans", "light the stove"],
  ]);
  const name = pick(["Oksana", "Thabo", "Mei Lin", "Zoë", "Quillon", "McAllister"]);
  return [
    either("name", pick(["We should ask _ about it.", "_ said it was fine.", "That was _'s idea."]), [
      name,
      "somebody",
    ]),
    either(
      "date",
      pick(["The review is _.", "We meet again _, I hope."]),
      pick([
        ["on 5 March 2027", "on 6 March 2027"],
        ["on June 12th", "in June"],
        ["tomorrow", "today"],
        ["next week", "next month"],
        ["on 2027-04-09", "on 2027-09-04"],
        ["on Friday", "on Monday"],
        ["at 4:30 pm", "at 4:30 am"],
        ["in three weeks", "in two weeks"],
      ]),
    ),
    either(
      "identifier",
      pick(["Have a look at _ please.", "It is under _."]),
      pick([
        [`INV-20${n}`, `INV-20${n}1`],
        [`ops${n}@example.org`, `ops${n}@example.com`],
        [`src/parse_${n}.ts`, `src/parse_${n}.js`],
        [`v2.${n}.1`, `v2.${n}.2`],
        [`#${n}7`, `#${n}`],
        [`9f${n}c0de`, `9f${n}c0d`],
        ["maxRetries", "maxretries"],
      ]),
    ),
    either(
      "number",
      pick(["The score came to _.", "I counted _, I believe."]),
      pick([
        [`${n}`, `1${n}`],
        [`-${n}`, `${n}`],
        [`${n}.5`, `${n}.05`],
        [`${n},000`, `${n},001`],
        ["forty two", "forty"],
        ["three hundred and six", "three hundred"],
      ]),
    ),
    either(
      "quantity",
      pick(["Remember, _.", "So _."]),
      pick([
        [`the dose is ${n} mg`, `the dose is ${n} g`],
        [`we need at least ${n} chairs`, `we need at most ${n} chairs`],
        [`the fee is $${n} if the parcel is late`, `the fee is $${n}`],
        [`do not spend €${n} on it`, `do spend €${n} on it`],
        [`rent is £${n} per week`, `rent is £${n} per month`],
        [`keep it at ${n}% unless the pump stalls`, `keep it at ${n}% if the pump stalls`],
      ]),
    ),
    {
      type: "order",
      ...pick([
        { text: `First ${a}, then ${b}.`, broken: `First ${b}, then ${a}.` },
        { text: `Always ${a} before you ${b}.`, broken: `Always ${a} after you ${b}.` },
        { text: `Only ${b} after you ${a}.`, broken: `Only ${a} after you ${b}.` },
        { text: `Before you ${b}, ${a}.`, broken: `After you ${b}, ${a}.` },
        { text: `Please ${a}. After that, ${b}.`, broken: `Please ${b}. After that, ${a}.` },
        { text: `Do this:\n1. ${a}\n2. ${b}`, broken: `Do this:\n1. ${b}\n2. ${a}` },
      ]),
    },
  ];
}

/** Six turns that pass 400 tokens with the last, so that each call makes one memory with a fact of every type. */
export function plantedTurns(random: () => number): { speaker: string; text: string }[] {
  return plant(random).map(({ text }, at) => {
    const talk = [0, 1, 2, 3, 4].map((each) => SMALL_TALK[(at + each) % SMALL_TALK.length]).join(" ");
    const lead = talk.slice(0, (at === 5 ? 400 : 255) - text.length).replace(/[ ,.]+\S*$/, "");
    return { speaker: ["Ana", "Bo", "Cy"][at % 3] as string, text: `${lead}. ${text}` };
  });
}

/** Messages that make exactly `count` memories, each with a fact of every type. Ids are `<prefix><memory>-<turn>`. */
export function plantedChat(count, { prefix = "m", seed = 1, ...fields } = {}) {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, memory) =>
    plantedTurns(random).map((turn, at) => ({
      type: "message",
      id: `${prefix}${memory}-${at}`,
      time: "2026-03-04T10:00:00Z",
      ...turn,
      ...fields,
    })),
  ).flat();
}
