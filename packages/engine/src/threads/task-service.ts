import { GrantedBook } from "../access/granted-book.js";
import { Engine } from "../engine.js";
import type { OpenOptions } from "../options.js";
import { Space } from "../space.js";
import { BOOK_TASKS } from "../tenants/methods.js";
import type { Service } from "./protocol.js";
import type { BookTask, SpaceTask, TaskResult } from "./tasks.js";

/** A second engine on the same store, which runs the same code in place. */
export function start(settings: OpenOptions, emit: (event: string, detail: unknown) => void): Service {
  const options: OpenOptions = {
    ...settings,
    writer: "none",
    embedder: "none",
    create: false,
    onNotice: (notice) => emit("notice", notice),
    onProgress: (progress) => emit("progress", progress),
  };
  let opening: Promise<Engine> | undefined;
  const engine = (): Promise<Engine> => {
    opening ??= Engine.open(options, "for tasks").catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return opening;
  };
  return {
    async inSpace({ operation, space, caller, input }: SpaceTask): Promise<TaskResult> {
      let isStale = false;
      const onStale = (): void => {
        isStale = true;
      };
      const target = new Space(space, (await engine()).handle(space, { ...caller, onStale }));
      return { result: await target[operation](input as never), isStale };
    },
    inBook: async ({ operation, grant, input, nowMs }: BookTask) =>
      BOOK_TASKS[operation as keyof typeof BOOK_TASKS](new GrantedBook(await engine(), grant), input as never, nowMs),
    rebuild: async () => (await engine()).rebuild(),
    finishErasures: async () => (await engine()).eraser.finish(),
    close: async () => (await opening?.catch(() => undefined))?.close(),
  };
}
