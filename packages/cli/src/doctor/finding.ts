export interface Finding {
  part: "runtime" | "model" | "store" | "log";
  /** With a `warning` the product works, but does less than it could. */
  status: "ok" | "skipped" | "warning" | "failed";
  detail: string;
  /** How to mend it, unless `detail` says so itself. */
  remedy?: string;
}

function about(part: Finding["part"]): (status: Finding["status"], detail: string, remedy?: string) => Finding {
  return (status, detail, remedy) => ({ part, status, detail, remedy });
}

export const [ofRuntime, ofModel, ofStore, ofLog] = [about("runtime"), about("model"), about("store"), about("log")];
