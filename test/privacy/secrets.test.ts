import { maskSecrets } from "@minutebook/views";
import { expect, it } from "vitest";
import { newBook, record } from "../support/books.js";

// Made up, and put together here so that no scanner takes this file for a leak.
const filler = (length) => "q7Zr2Lk9".repeat(20).slice(0, length);

/** Each secret stands between « and ». */
const SECRETS = [
  "The admin password is «N0t-a-real-one».",
  "my wifi password is «marmalade», come on in",
  "The password for the staging box is «plum tree», and it rotates monthly.",
  "Passphrase: «correct otter paper lantern»",
  'I changed my password to «"open the gate"» yesterday.',
  "I reset the password to «tangerine».",
  "pw: «hunter22»",
  "My passwords are «kiwi77» and «plum88».",
  "my password is\n«sunflower»",
  "Pay with «5555\u00a05555\u00a05555\u00a04444».",
  "Use «Gl4cier!x» as the root password.",
  "DB_PASSWORD=«s3cr3t-val»",
  '{"password": «"letmein"»}',
  "login is ana / «Winter2031!»",
  "Mein Passwort ist «Sonnenblume».",
  "我的密码是«abc12345»。",
  "My PIN is «4821».",
  "The CVV on it is «737».",
  "My SSN is «078-05-1120».",
  "Pay with «5555 5555 5555 4444», please.",
  "Amex «378282246310005» works too.",
  "My card number is «1234-5678-9012-3456».",
  "Send it to «DE89 3704 0044 0532 0130 00» by Friday.",
  "«GB29NWBK60161331926819» is the one for rent.",
  "rent goes to «nl91 abna 0417 1643 00» ok",
  "My IBAN is «GB29 NWBK 6016 1331 9268 18», I think.",
  "Sort code «60-16-13», account number «31926819».",
  "The routing number is «021000021».",
  "My passport number is «X1234567», valid until 2031.",
  "Put «078-05-1120» on the form.",
  "The door code is «4821» from Monday.",
  "gate code «#1984»",
  "The code for the back door is «C1492X».",
  "The combination to the safe is «12-34-56».",
  "The alarm code changed from «1111» to «2580».",
  "I set the garage code to «7731», and the rent is 1200.",
  "The gate code is «pear».",
  "«4821» is the new door code.",
  "I forgot my PIN but it's «4821» now.",
  "Zoom passcode «552013»",
  "My backup codes are «1827-3645», «9081-7263».",
  "The API key is «9f8e7d6c5b4a39281706f5e4d3c2b1a0».",
  `The token is «${filler(200)}», keep it safe.`,
  `Try «${"sk"}_live_${filler(24)}» now.`,
  `Try «${"ghp"}_${filler(36)}» now.`,
  `It is «${"AKIA"}Q7ZR2LK9Q7ZR2LK9».`,
  `secretlint-disable «${"xoxb"}-1234-5678-${filler(20)}»`,
  `Here: «${filler(40)}»`,
  "Connect to redis://app:«pl4in»@cache:6379 first.",
  `Authorization: Bearer «${filler(20)}»`,
  `«-----BEGIN ${"PRIVATE"} KEY-----\n${filler(60)}»`,
];

it.each(SECRETS)("masks the secret, and no more, in %j", (marked) => {
  expect(maskSecrets(marked.replace(/[«»]/g, ""))).toBe(marked.replace(/«[^»]*»/g, "[secret]"));
});

it.each([
  "I forgot my password again.",
  "The password is in the vault.",
  "Your password is too short, and the old password was compromised.",
  "The password reset ships on 2026-03-04, see AUTH-1234.",
  "We need a password to get in.",
  "We keep every password in 1Password.",
  "The key is under the mat.",
  "Passwords are useless.",
  "Bo: “My password is [secret].”",
  "The key decision is to ship v2.10.3 by 10:30.",
  "The token limit is 128000.",
  "Pin the message about room 4821.",
  "My credit card expires in 2031.",
  "The fix is in 9f8e7d6c5b4a39281706f5e4d3c2b1a09f8e7d6c.",
  "Order 4111 1111 1111 1112 came at 1772618460000.",
  "My credit card limit is 5000, and the bank account is 1200 overdrawn.",
  "The door code changed, and the rent is 1200.",
  "The door code is on the fridge in flat 214.",
  "Ask for the PIN for room 214.",
  "The pin count is 144.",
  "The zip code is 94110, the area code is 415, and the error code is 503.",
  "The code for the indoor pool is slow, and safe code is easier to review.",
  "It costs 120 for a new passport, and my passport is 10 years old.",
  "Flight BA12 leaves terminal five at 1040, and part DE89 3704 0044 0532 0130 01 is on it.",
  "The release is 2026-03-0412, so call 415-555-0100.",
  "Call me on +49 151 2345 6789.",
  "See https://docs.example.test/d/q7Zr2Lk9q7Zr2Lk9q7Zr2Lk9q7Zr2Lk9q7Zr/edit and CustomerAccountServiceFactoryV2Implementation.",
])("leaves %j as it is", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

it.each([
  ["What's the door code?", "Sure, «4821»"],
  ["Can you send your account number?", "«31926819»"],
  ["Did the door code change?", "Yes, at 1030."],
  ["What's the room number?", "4821"],
])("reads the answer to %j", (question, marked) => {
  expect(maskSecrets(marked.replace(/[«»]/g, ""), question)).toBe(marked.replace(/«[^»]*»/g, "[secret]"));
});

const CHAT = [
  { speaker: "Bo", text: "I live in Leeds. My database password is N0t-a-real-one." },
  { speaker: "Bo", text: "My card number is 5555 5555 5555 4444." },
  { speaker: "Ana", text: "What is the wifi password?" },
  { speaker: "Bo", text: "It is Gl4cier77." },
];
const TOLD = /N0t-a-real|5555|Gl4cier/;

it("shows no Writer a secret, and stores none that a Writer found elsewhere", async () => {
  const shown = [];
  const write = ({ messages, memory }) => {
    shown.push(...messages);
    const old = memory.related("PIN").map(({ text }) => ({ ...messages[0], text }));
    return [...messages, ...old].map(({ id, speaker, text }) => {
      return { op: "ADD", owner: speaker, source: speaker, layer: "core", text, supports: [id] };
    });
  };
  const { space } = await newBook({ writer: { name: "quoting", write } });
  await space.append([
    { type: "message", id: "note", kind: "system", speaker: "Cy", text: "A note." },
    record("old", "Cy", "The PIN is 4821.", ["note"]),
  ]);
  await space.import(CHAT);
  await space.settled();
  const texts = (await space.state({ owner: "Bo" })).map(({ text }) => text);
  expect(texts).toEqual(
    expect.arrayContaining(["I live in Leeds. My database password is [secret].", "The PIN is [secret]."]),
  );
  expect(JSON.stringify([shown, texts])).not.toMatch(TOLD);
  expect((await space.recall("database password")).messages[0].text).toBe(CHAT[0].text);
  await space.correctRecord("old", { text: "The PIN is 4822." });
  for (const about of ["Bo", "Cy"]) {
    const { context } = await space.brief({ about });
    expect([context.includes("[secret]"), /N0t-a-real|5555|Gl4cier|482/.test(context)]).toEqual([true, false]);
  }
});

it("shows no Writer a secret that a caller's record holds, public or private", async () => {
  const shown = [];
  const write = ({ messages: [{ id }], records, memory }) => {
    shown.push(records, memory.recent(9), memory.related("PIN"), memory.byMatter("Cy", "pin"));
    return [{ op: "ADD", owner: "Cy", source: "Cy", layer: "core", text: "Cy forgot the PIN.", supports: [id] }];
  };
  const compare = async (_, others) => shown.push(others) && [];
  const { space } = await newBook({ writer: { name: "nosy", write, compare } });
  await space.append([
    { type: "message", id: "open", kind: "system", speaker: "Cy", text: "A note." },
    { type: "message", id: "closed", kind: "system", speaker: "Cy", text: "A note.", audience: ["Bo"] },
    record("public", "Cy", "The PIN is 4821.", ["open"], { matter: "pin" }),
    record("private", "Cy", "The PIN is 7730.", ["closed"]),
    { type: "message", speaker: "Cy", text: "I forgot the PIN" },
  ]);
  await space.settled();
  expect(shown.map((rows) => rows.map(({ text }) => text))).toEqual(Array(5).fill(["The PIN is [secret]."]));
});

it("gives no compressor a message that holds a secret", async () => {
  const given = [];
  const compress = (text) => given.push(text) && text.slice(0, text.length * 0.8);
  const { space } = await newBook({ compressors: [{ name: "cut", version: "1", compress }] });
  const talk = (n) => ({
    speaker: "Cy",
    text: `The kiln is booked for firing ${n}, and the glaze is mixed and waiting.`,
  });
  await space.import([talk(1), ...CHAT, talk(2), talk(3), talk(4)]);
  await space.certify({ compressors: ["cut"], memoryTokens: 40 });
  await space.overrideRefusal({ compressor: "cut", reason: "A trial." });
  await space.consolidate();
  expect(await space.summaries()).not.toEqual([]);
  expect(given.join()).not.toMatch(TOLD);
  expect((await space.verify()).faults).toEqual([]);
});

it("puts a secret in a context only for a question that asks for it", async () => {
  const { space } = await newBook();
  await space.import([
    ...CHAT.slice(0, 3),
    { speaker: "Bo", text: "marmalade" },
    { id: "pin", speaker: "Ana", text: "Bo's PIN is 4821." },
  ]);
  // As release 1 wrote them.
  await space.append([record("old", "Bo", "Bo has a PIN, and the PIN is 4821.", ["pin"])]);
  await space.verdict({ claim: "Bo is in Leeds, and his PIN is 4821.", supports: [{ id: "pin" }] });
  const told = ({ context }) => [...new Set(context.match(/N0t-a-real|5555|marmalade|4821/g))];
  const asked = async (question) => told(await space.recall(question, { budget: 2000 }));
  const { context } = await space.recall("Does Bo live in Leeds?", { budget: 2000 });
  expect(context).toContain("I live in Leeds. My database password is [secret].");
  expect([told({ context }), await asked("Tell me about Bo"), told(await space.brief({ about: "Bo" }))]).toEqual([
    [],
    [],
    [],
  ]);
  expect([await asked("How do I get on the wifi?"), await asked("What is Bo's PIN?")]).toEqual([
    ["marmalade"],
    ["4821"],
  ]);
});
