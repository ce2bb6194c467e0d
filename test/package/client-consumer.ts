// A program that has only the client installed.
import { connect, MinutebookError } from "minutebook/client";

declare const process: { argv: string[] };

const book = connect({ url: process.argv[2] ?? "" });
await book.space("team").say("Ana", "Bo is allergic to peanuts.", { id: "m1" });
const { messages } = await book.recall("peanuts", { spaces: ["team"] });
const failure: unknown = await book
  .space("team")
  .get("absent")
  .catch((error: unknown) => error);
console.log(messages[0]?.id, failure instanceof MinutebookError && failure.code);
