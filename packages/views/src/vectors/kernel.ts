import { HEADER_BYTES, type Quantised, rowBytes, SKETCH_HEADER_BYTES, setBits, sketchBytes } from "./block.js";
import { KERNEL_CODE } from "./kernel-code.js";

/** One number for each row of a block. The result is good until the next call of any kernel. */
export type Kernel<Result> = (block: Buffer) => Result;

type Loop = (query: number, width: number, row: number, stride: number, rows: number, out: number) => void;
type Loops = Record<"dots" | "distances", Loop>;

// Node has it as a global, which TypeScript declares only together with the browser's.
declare const WebAssembly: {
  Memory: new (limits: { initial: number }) => { buffer: ArrayBuffer };
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Loops };
};

/** Where things go in the module's memory. There is room for a block of the widest vectors that an embedder may give. */
const [OUT, QUERY, BLOCK, PAGES] = [0, 4096, 65_536, 18];

let machine: { loops: Loops; memory: Uint8Array; query?: Uint8Array } | undefined;

function run(loop: keyof Loops, query: Uint8Array, block: Buffer, stride: number, header: number): ArrayBufferLike {
  if (!machine) {
    const memory = new WebAssembly.Memory({ initial: PAGES });
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(KERNEL_CODE, "base64")), {
      host: { memory },
    });
    machine = { loops: exports, memory: new Uint8Array(memory.buffer) };
  }
  if (machine.query !== query) machine.memory.set(query, QUERY);
  machine.query = query;
  machine.memory.set(block, BLOCK);
  if (block.length >= stride)
    machine.loops[loop](QUERY, stride - header, BLOCK + header, stride, Math.floor(block.length / stride), OUT);
  return machine.memory.buffer;
}

/** The dot product of the query with each row. */
export function dotKernel({ values }: Quantised): Kernel<Int32Array> {
  const stride = rowBytes(values.length);
  const wide = new Int16Array(stride - HEADER_BYTES);
  wide.set(values);
  const query = new Uint8Array(wide.buffer);
  return (block) => new Int32Array(run("dots", query, block, stride, HEADER_BYTES), OUT, block.length / stride);
}

/**
 * How far each sketch is from the query. A differing sign counts twice in the third of the dimensions where the query
 * is largest, once in the next third and not at all in the rest, which is far nearer a dot product than a plain count.
 */
export function distanceKernel({ values }: Quantised): Kernel<Uint16Array> {
  const stride = sketchBytes(values.length);
  const sizes = values.map(Math.abs).sort();
  const [middling = 0, large = 0] = [1, 2].map((thirds) => sizes[Math.floor((thirds * sizes.length) / 3)]);
  const tests = [
    (value: number) => value > 0,
    (value: number) => Math.abs(value) >= middling,
    (value: number) => Math.abs(value) >= large,
  ];
  const query = new Uint8Array(3 * (stride - SKETCH_HEADER_BYTES));
  for (let word = 0; word * 64 < values.length; word++) {
    for (const [at, test] of tests.entries())
      setBits(query.subarray(24 * word + 8 * at), values.subarray(64 * word, 64 * word + 64), test);
  }
  return (block) =>
    new Uint16Array(run("distances", query, block, stride, SKETCH_HEADER_BYTES), OUT, block.length / stride);
}
