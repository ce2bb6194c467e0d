// The server on loopback, over the example chat in a temporary store.
import { hasCode, messageOf } from "@minutebook/core";
import type { Book } from "@minutebook/engine";
import { newLogger, type Server, serve } from "@minutebook/server";
import { EXAMPLE_TICKETS, EXAMPLE_VERDICTS, exampleChat, temporaryBook } from "./example.js";
import { notice, printLines, watchStreams } from "./terminal/output.js";
import { stopSignal, untilAborted } from "./terminal/signals.js";

const SPACE = "trip";

function whatToTry(url: string): string[] {
  const trip = `${url}/v1/spaces/${SPACE}`;
  const post = (route: string, body: object): string =>
    `  curl ${trip}/${route} -H 'Content-Type: application/json' -d '${JSON.stringify(body)}'`;
  const pesto = { type: "invalidation", target: { name: "lantern/pesto", version: "1" }, reason: "revoked" };
  return [
    `Listening on ${url}`,
    `The space "${SPACE}" holds examples/hiking-trip.jsonl and three verdicts. The store is temporary.`,
    "",
    `Open the console in a browser: ${url}/`,
    "The friends change their minds about the date, and the verdict on their train tickets falls by itself.",
    "",
    "Or ask a question from a terminal, and see what is known about Bo:",
    post("recall", { question: "Where does Bo live?", k: 3 }),
    `  curl '${trip}/state?owner=Bo'`,
    "",
    "Follow the verdicts in one terminal:",
    `  curl -N '${trip}/changes?view=tether'`,
    "In another, revoke the pesto that the restaurant's menu rests on, and see why the booking fell:",
    post("events", { events: [pesto] }),
    `  curl ${trip}/why/book`,
    "",
    `Every route: ${url}/openapi.json    MCP: ${url}/mcp`,
    "A tour in the terminal: npm run demo    A store of your own: node dist/cli.js serve",
    "Ctrl-C stops the server.",
  ];
}

/** On the usual port if it is free, unless one was asked for. */
async function listen(book: Book): Promise<Server> {
  const asked = process.env.MINUTEBOOK_PORT || process.env.PORT;
  const options = { space: SPACE, logger: newLogger("warn") };
  return serve(book, { ...options, port: asked ? Number(asked) : undefined }).catch((error: unknown) => {
    if (asked || !hasCode(error, "unavailable")) throw error;
    return serve(book, { ...options, port: 0 });
  });
}

watchStreams();
const stop = stopSignal();
const book = await temporaryBook();
try {
  const trip = book.space(SPACE);
  // A day at a time, as it was said, so that there is a past to travel through.
  const messages = await exampleChat();
  for (const day of new Set(messages.map(({ time = "" }) => time.slice(0, 10)))) {
    const said = messages.filter(({ time }) => time?.startsWith(day));
    await trip.import(said);
    if (said.some(({ id }) => id === EXAMPLE_TICKETS.supports[0]?.id)) await trip.verdict(EXAMPLE_TICKETS);
    await trip.settled();
  }
  await trip.append(EXAMPLE_VERDICTS);
  const server = await listen(book);
  await printLines(whatToTry(server.url));
  await untilAborted(stop);
  await server.close();
} catch (error) {
  notice(messageOf(error));
  process.exitCode = 1;
} finally {
  await book.close();
}
