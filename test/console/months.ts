import { message, record, verdict } from "../support/books.js";

const PEOPLE = ["Ana", "Bo", "Cy", "Di"];
const CHATTER = ["ok", "sounds good to me", "Let me look into that and get back to you. ".repeat(7), "one\ntwo\nthree"];

/** By their place among the messages, of which there are three a day from 1 January. */
const PLANTED = {
  30: ["leeds", "Bo", "I live in Leeds"],
  60: ["ship", "Ana", "Ship the kiosk on 20 March"],
  100: ["lease", "Cy", "I will sign the lease by 10 February"],
  150: ["peanuts", "Ana", "Bo is allergic to peanuts"],
  170: ["teapot", "Ana", "Get Bo a teapot", { audience: ["Cy"] }],
  200: ["hold", "Ana", "Actually, hold the kiosk until May"],
  230: ["room4", "Di", "We meet in room 4"],
  240: ["desk1", "Di", "My desk is by the window"],
  280: ["bristol", "Bo", "I moved to Bristol"],
  300: ["room9", "Di", "Room 9 is free from now on"],
  310: ["desk2", "Di", "I have a standing desk"],
  350: ["report", "Di", "I will send the report by 1 December"],
};

/** 400 messages over four months. As after an import, every record comes after the last of them. */
export function monthsOfTalk() {
  const messages = Array.from({ length: 400 }, (_, at) => {
    const [id, speaker, text, fields] = PLANTED[at] ?? [`m${at}`, PEOPLE[at % 4], CHATTER[(at * at + (at >> 2)) % 4]];
    const time = new Date(Date.UTC(2026, 0, 1 + Math.floor(at / 3), 15, at % 3)).toISOString();
    return message(id, speaker, text, { time, ...fields });
  });
  const drawn = (id, owner, fields = {}) => {
    const { speaker, text } = messages.find((each) => each.id === id);
    const layer = owner === "GROUP" ? "interaction" : owner === speaker ? "core" : "profile";
    return record(`r-${id}`, owner, text, [id], { source: speaker, layer, ...fields });
  };
  return [
    ...messages,
    drawn("leeds", "Bo"),
    drawn("ship", "GROUP", { kind: "decision", subject: "kiosk" }),
    drawn("lease", "Cy", { kind: "commitment", due: "2026-02-10" }),
    drawn("peanuts", "Bo"),
    drawn("teapot", "Ana"),
    verdict("go", ["ship"], { claim: "The kiosk may ship" }),
    verdict("gift", ["teapot"], { claim: "Order a teapot" }),
    drawn("hold", "GROUP", { kind: "decision", subject: "kiosk", supersedes: "r-ship" }),
    drawn("bristol", "Bo", { supersedes: "r-leeds" }),
    drawn("report", "Di", { kind: "commitment", due: "2026-12-01" }),
    ...["room4", "room9", "desk1", "desk2"].map((id) => drawn(id, "Di")),
    { type: "link", between: ["r-room4", "r-room9"], relation: "outdates" },
    { type: "link", between: ["r-desk1", "r-desk2"], relation: "outdates" },
  ];
}

/** A WhatsApp export of 150 messages, which names no zone. */
export function whatsApp(speakers, topic, length = 150) {
  const line = (at) =>
    `${13 + Math.floor(at / 50)}/03/2026, 10:${String(at % 50).padStart(2, "0")} - ${speakers[at % 2]}: ${topic} ${at}\n`;
  return Array.from({ length }, (_, at) => line(at)).join("");
}
