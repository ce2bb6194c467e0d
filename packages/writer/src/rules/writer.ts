import type { Writer } from "../contract.js";

/** The Writer for where no model can run. It quotes plain English statements, and replaces one only when sure. */
export function rulesWriter(): Writer {
  return {
    name: "rules",
    async write(window) {
      // The date parser is slow to load, which a command that only reads never pays.
      const { writeWindow } = await import("./write.js");
      return writeWindow(window);
    },
  };
}
