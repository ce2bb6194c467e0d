import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const SLOW = /package\/install|cluster\/kafka|console\/console|\/tethers\./;

/** The slowest files start first, so that no worker is left alone with one at the end. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => Number(!SLOW.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: ["packages/*/src/**/*.test.ts", "test/**/*.test.ts"],
    // LMDB's native handles do not survive the teardown of a worker thread.
    pool: "forks",
    maxWorkers: 2,
    sequence: { sequencer: SlowFirst },
    // The agent frameworks send traces to their makers if a developer's own environment tells them to.
    env: {
      OPENAI_AGENTS_DISABLE_TRACING: "1",
      LANGSMITH_TRACING: "false",
      LANGSMITH_TRACING_V2: "false",
      LANGCHAIN_TRACING: "",
      LANGCHAIN_TRACING_V2: "false",
    },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
