// node erase-and-die.mjs DATA LOG: begins to erase a person from the spaces of two shards, and is killed after its first
// commit. It starts the visit itself, which would else be on a thread, out of reach of this trap.
import { open } from "../../../dist/index.js";

const [data, log] = process.argv.slice(2);
const book = await open({ data, log, embedder: "none", writer: "none" });
const prototype = Object.getPrototypeOf(book.withGrant().services.committer);
const { commit } = prototype;
prototype.commit = async function (...args) {
  await commit.apply(this, args);
  process.kill(process.pid, "SIGKILL");
};
await book.withGrant().visit(
  () => true,
  (all) => all.tenants.erase({ speaker: "Ana", prefix: "space-" }),
);
