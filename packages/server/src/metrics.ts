import { inTime, messageOf, viewNameSchema } from "@minutebook/core";
import type { Book } from "@minutebook/engine";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];
const LAG_TIMEOUT_MS = 2000;

/** Prometheus metrics. No label holds a space's name, so their number is fixed. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #book: Book;
  readonly appendSeconds = this.#histogram("append_seconds", "From an append's call to its receipts.");
  readonly recallSeconds = this.#histogram("recall_seconds", "From a recall's call to its result.");
  readonly requests = this.#counter("http_requests_total", "Requests answered.", ["route", "status"]);
  readonly changesSent = this.#counter("changes_sent_total", "Changes written to subscribers.");
  readonly webhookAttempts = this.#counter("webhook_attempts_total", "Deliveries tried.", ["webhook", "outcome"]);
  readonly subscribers = this.#gauge("subscribers", "Open feeds.");
  readonly #commits = this.#counter("log_commits_total", "Commits that this process wrote to the embedded log.");
  readonly #syncs = this.#counter("log_syncs_total", "The syncs that they shared.");
  readonly #viewLag = this.#gauge("view_lag_commits", "Commits of the log that a view lacks.", ["view"]);
  readonly #writerLag = this.#gauge("writer_lag_messages", "Speech messages that the Writer has not read.");
  readonly #embedderLag = this.#gauge("embedder_lag_events", "Events that the embedder has not passed.");
  readonly #failedWindows = this.#gauge("writer_failed_windows", "Windows on which the Writer has only failed.");
  readonly #unreadable = this.#gauge("unreadable_spaces", "Spaces that are halted, or whose log is out of reach.");

  constructor(book: Book) {
    this.#book = book;
    collectDefaultMetrics({ register: this.#registry });
  }

  /** A lag that cannot be measured is NaN, and `onFault` is told why: a scrape matters most when the log is down. */
  async render(onFault: (why: string) => void): Promise<string> {
    const { vitals } = this.#book;
    const [views, workers] = await Promise.all([
      inTime(vitals.viewLag(), LAG_TIMEOUT_MS).catch((error: unknown) => onFault(messageOf(error))),
      inTime(vitals.workerLag(), LAG_TIMEOUT_MS).catch((error: unknown) => onFault(messageOf(error))),
    ]);
    for (const view of viewNameSchema.options) this.#viewLag.set({ view }, views ?? Number.NaN);
    this.#writerLag.set(workers?.writer ?? Number.NaN);
    this.#embedderLag.set(workers?.embedder ?? Number.NaN);
    this.#failedWindows.set(workers?.failedWindows ?? Number.NaN);
    this.#unreadable.set(workers?.unreadableSpaces ?? Number.NaN);
    this.#commits.reset();
    this.#commits.inc(vitals.written?.commits ?? 0);
    this.#syncs.reset();
    this.#syncs.inc(vitals.written?.syncs ?? 0);
    return this.#registry.metrics();
  }

  #histogram(name: string, help: string): Histogram {
    return new Histogram({ name: `minutebook_${name}`, help, buckets: SECONDS, registers: [this.#registry] });
  }

  #counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `minutebook_${name}`, help, labelNames, registers: [this.#registry] });
  }

  #gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name: `minutebook_${name}`, help, labelNames, registers: [this.#registry] });
  }
}

/** Notes how long `work` takes, if it succeeds. */
export async function timed<T>(histogram: Histogram, work: () => Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await work();
  histogram.observe((performance.now() - start) / 1000);
  return result;
}
