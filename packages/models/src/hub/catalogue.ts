export interface HubFile {
  path: string;
  revision?: string;
  sha256?: string;
  bytes?: number;
}

export const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";

/**
 * The default is pinned, so that every install ranks alike and a mirror cannot change it. Its 8-bit weights recall as
 * well as the full ones, at a quarter of the size and twice the speed.
 */
const revision = "751bff37182d3f1213fa05d7196b954e230abad9";
const PINNED = {
  weights: {
    path: "onnx/model_quantized.onnx",
    revision,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    bytes: 22_972_370,
  },
  tokenizer: {
    path: "tokenizer.json",
    revision,
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    bytes: 711_661,
  },
};

export function hubModel(name: string): Record<"weights" | "tokenizer", HubFile> {
  return name === DEFAULT_MODEL
    ? PINNED
    : { weights: { path: "onnx/model.onnx" }, tokenizer: { path: "tokenizer.json" } };
}
