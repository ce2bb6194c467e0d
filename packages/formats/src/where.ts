import { type ErrorCode, MinutebookError, oneLine } from "@minutebook/core";

/** A place in a file that a user gave us. */
export interface Where {
  file: string;
  line?: number;
}

export function showWhere({ file, line }: Where): string {
  return line === undefined ? oneLine(file) : `${oneLine(file)}, line ${line}`;
}

export function faultAt(
  where: Where,
  message: string,
  { code = "invalid", field, cause }: { code?: ErrorCode; field?: string; cause?: unknown } = {},
): MinutebookError {
  return new MinutebookError(code, `${showWhere(where)}: ${message}`, { field, cause });
}

/** Makes the engine's "Event 3: …" name the file and line instead. */
export function located(error: unknown, whereOf: (index: number) => Where | undefined, afterword = ""): unknown {
  if (!(error instanceof MinutebookError)) return error;
  const { code, field, index, message } = error;
  const where = index === undefined ? undefined : whereOf(index);
  if (!where) return new MinutebookError(code, message + afterword, { cause: error, field });
  return faultAt(where, message.replace(/^(?:Event|Message) \d+: /, "") + afterword, { code, field, cause: error });
}
