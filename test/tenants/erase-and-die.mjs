// node erase-and-die.mjs DATA: begins to erase a person from a tenant's spaces. Once the first is done, the person speaks
// there again, and the process is killed before it gets to the last.
import { open } from "../../dist/index.js";

const book = await open({ data: process.argv[2], embedder: "none", writer: "none" });
const { committer } = book.withGrant().services;
const commit = committer.commit.bind(committer);
committer.commit = async (space, submission) => {
  const receipts = await commit(space, submission);
  if (submission.proposals[0].draft.type !== "erasure") return receipts;
  await book.space("acme/a").say("u-ana", "I am back.", { id: "since" });
  process.kill(process.pid, "SIGKILL");
};
await book.erase({ speaker: "u-ana", prefix: "acme/" });
