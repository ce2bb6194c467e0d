/** A sentence model, which turns each text into a vector. */
export interface EncoderSpec {
  weights: string;
  tokenizer: string;
  pooling: "mean" | "first";
}

/** A folder of ONNX files, which are run as they are. */
export interface GraphsSpec {
  folder: string;
}

/** What the inference process is to run. It is the process's only argument, as JSON. */
export type Spec = EncoderSpec | GraphsSpec;

export interface Values<Data = Float32Array | Int32Array | BigInt64Array> {
  data: Data;
  dims: readonly number[];
}

export interface GraphCall {
  file: string;
  inputs: Record<string, Values>;
}

export type GraphResult = Record<string, Values<Float32Array>>;

export interface Request<Input> {
  id: number;
  inputs: readonly Input[];
  /** Someone is waiting for it, so it goes ahead of background work. */
  urgent: boolean;
}

export type Reply<Output> = { id: number; outputs: Output[] } | { id: number; error: string };
