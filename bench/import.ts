// An import with the default settings, timed until the Writer and the embedder have caught up, beside another build.
//
//   npm run bench:import -- OTHER/dist/cli.js CHAT…
import { execFileSync } from "node:child_process";
import { compare, inScratch, race, sum } from "./speed/measure.js";

const [other, ...chats] = process.argv.slice(2);
if (other === undefined || chats.length === 0) throw new Error("Name the other build's cli.js, and then chat files.");

const importWith = (cli: string) => (chat: string) =>
  inScratch(async (data) => execFileSync(process.execPath, [cli, "import", chat, "--data", data], { stdio: "ignore" }));

const times = await race(chats, { ours: importWith("dist/cli.js"), theirs: importWith(other) });
compare("Import until settled", "ms", ["the other build", sum(times.theirs)], ["this one", sum(times.ours)]);
