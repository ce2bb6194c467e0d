import { expect, it } from "vitest";
import { message, newBook } from "../support/books.js";

it("recalls the same about a person, whether or not many hidden messages name them", async () => {
  const recalledBeside = async (text) => {
    const { space } = await newBook();
    await space.append([
      message("hello", "Bo", "Hello all"),
      ...Array.from({ length: 30 }, (_, at) => message(`rain${at}`, "Eve", `Rain on day ${at}`)),
      message("news", "Ana", "Bo has a new job"),
      ...Array.from({ length: 500 }, (_, at) => ({ ...message(`hidden${at}`, "Ana", text), audience: ["Cy"] })),
    ]);
    const { messages } = await space.recall("What about Bo?", { viewer: "Eve" });
    return messages.map(({ id, score }) => ({ id, score }));
  };
  const recalled = await recalledBeside("It is leaving");
  expect(recalled.map(({ id }) => id)).toContain("news");
  expect(await recalledBeside("Bo is leaving")).toEqual(recalled);
});

it("gives the same scores, whoever wrote the hidden messages", async () => {
  const scoresBeside = async (speaker) => {
    const { space } = await newBook();
    await space.append([
      message("news", "Bo", "I have a new job"),
      ...Array.from({ length: 30 }, (_, at) => message(`rain${at}`, "Ana", `No job in the rain on day ${at}`)),
      ...Array.from({ length: 50 }, (_, at) => message(`hidden${at}`, speaker, "Psst", { audience: ["Cy"] })),
    ]);
    const { messages } = await space.recall("What job has Bo?", { viewer: "Eve" });
    return messages.map(({ id, score }) => ({ id, score }));
  };
  expect(await scoresBeside("Bo")).toEqual(await scoresBeside("Ana"));
});
