import { MinutebookError, quote } from "@minutebook/core";

/** What other programs call each field of a message, likeliest first, in the form that `foldKey` gives. */
const SYNONYMS = {
  id: "id messageid msgid uuid",
  speaker:
    "speaker author sender from user username speakerid authorid senderid userid fromid participant person who nick by sentby character agent",
  speakerName: "speakername authorname sendername fromname displayname fullname realname name nickname",
  role: "role",
  text: "text content message body msg utterance messagetext messagebody messagecontent comment transcript speech dialogue said parts value",
  time: "time timestamp datetime createdat sentat ts createtime created postedat sent when timesent messagetime",
  date: "date day datesent sentdate messagedate",
  utcOffsetMinutes: "utcoffsetminutes",
  channel: "channel channelname channelid room conversation conversationid chat chatname chatid",
  replyTo: "replyto inreplyto replytoid replytomessageid parentid",
  audience: "audience visibleto",
  byAgent: "byagent",
  supersedes: "supersedes",
  kind: "kind",
  callId: "callid toolcallid tooluseid",
  toolCalls: "toolcalls functioncall toolinvocations",
  attachments: "attachments",
  actor: "actor",
  traceId: "traceid",
  metadata: "metadata",
  type: "type",
} as const;

export type Field = keyof typeof SYNONYMS;
/** The column or key that holds a field. "" says that none does. */
export type ColumnMap = Partial<Record<Field, string>>;

const FIELDS = Object.keys(SYNONYMS) as Field[];
const KNOWN = new Map(FIELDS.flatMap((field) => SYNONYMS[field].split(" ").map((key, rank) => [key, { field, rank }])));

/** "Sent At", "sent_at" and "sentAt (UTC)" are one key. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/\(utc\)|[^\p{L}\p{N}]/gu, "");
}

/** Which key holds each field. Of two candidates the likelier wins, and the other is left for `metadata`. */
export function matchColumns(keys: readonly string[], chosen: ColumnMap = {}): ColumnMap {
  const columns: ColumnMap = {};
  const ranks = new Map<Field, number>();
  const named = new Map(Object.entries(chosen).map(([field, key]) => [foldKey(key), field as Field]));
  for (const key of keys) {
    const folded = foldKey(key);
    const field = folded === "" ? undefined : named.get(folded);
    const match = field ? { field, rank: -2 } : KNOWN.get(folded);
    if (!match || (!field && chosen[match.field] !== undefined)) continue;
    const rank = key === match.field ? Math.min(-1, match.rank) : match.rank;
    if (rank >= (ranks.get(match.field) ?? Number.POSITIVE_INFINITY)) continue;
    ranks.set(match.field, rank);
    columns[match.field] = key;
  }
  return columns;
}

/** Whether these keys hold a text, and who said it. */
export function namesMessage(keys: readonly string[], chosen: ColumnMap): boolean {
  const { text, speaker, speakerName, role } = matchColumns(keys, chosen);
  return text !== undefined && (speaker ?? speakerName ?? role) !== undefined;
}

/** Reads `speaker=Who,text=What said`. */
export function parseColumnMap(text: string): ColumnMap {
  const map: ColumnMap = {};
  for (const pair of text.split(/,(?=\s*\w+\s*=)/)) {
    const [name = "", ...column] = pair.split("=");
    const field = FIELDS.find((each) => foldKey(each) === foldKey(name));
    if (!field || column.length === 0) {
      const message = `--columns takes FIELD=COLUMN pairs such as speaker=Who,text=What, not ${quote(pair)}. The fields are ${FIELDS.join(", ")}.`;
      throw new MinutebookError("invalid", message);
    }
    map[field] = column.join("=").trim();
  }
  return map;
}
