// Erases one message after another, or opens and reads the store again and again: node racer.mjs ROLE DATA ROUNDS
import { open } from "../../dist/index.js";

const [role, data, rounds] = process.argv.slice(2);
const options = { data, embedder: "none", writer: "none" };

if (role === "erase") {
  const book = await open(options);
  const space = book.space("team");
  for (let round = 0; round < Number(rounds); round++)
    await space.erase({ ids: [(await space.say("Ana", "Zyxqwv")).id] });
  await space.say("Bo", "Done");
  await book.close();
} else {
  for (let text; text !== "Done"; ) {
    const book = await open(options);
    const space = book.space("team");
    const reading = space.recall("Zyxqwv").then(() => space.messages({ limit: 1 }));
    text = (await reading.finally(() => book.close()))[0]?.text;
  }
}
