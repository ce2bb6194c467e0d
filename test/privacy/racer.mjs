// Erases one message after another, or opens and reads the store again and again: node racer.mjs ROLE DATA ROUNDS
const [role, data, rounds, library = "../../dist/index.js"] = process.argv.slice(2);
const { open } = await import(library);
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
    try {
      const book = await open(options);
      const space = book.space("team");
      const reading = space.recall("Zyxqwv").then(() => space.messages({ limit: 1 }));
      text = (await reading.finally(() => book.close()))[0]?.text;
    } catch (error) {
      console.error(error.code, error.message);
    }
  }
}
