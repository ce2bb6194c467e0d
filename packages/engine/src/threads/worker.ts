// Where tasks and users' projections begin. Each loads only its own service.
import { serve, started } from "./serve.js";

const LINGER_MS = 100;

if (started.service === "tasks") {
  await serve((await import("./task-service.js")).start);
} else {
  await serve((await import("./projection-service.js")).start);
  // A user's module may hold a timer or a socket, and closing the book waits for this thread. This ends the thread alone.
  setTimeout(() => process.exit(), LINGER_MS).unref();
}
