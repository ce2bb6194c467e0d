import { expect, test } from "vitest";
import { encodeRow, quantise, sketchOf } from "./block.js";
import { distanceKernel, dotKernel } from "./kernel.js";

test.each([
  [16_384, 64],
  [384, 64],
  [37, 5],
  [1, 1],
])("the kernels give the plain sums for %i dimensions and %i rows", (dimensions, count) => {
  const vector = (seed) => Float32Array.from({ length: dimensions }, (_, at) => Math.sin(seed * (at + 1)));
  const vectors = Array.from({ length: count }, (_, row) => vector(row + 1));
  const rows = vectors.map((each, row) => encodeRow(row + 1, 0, each));
  const query = quantise(vector(0.7));
  const sums = (term) =>
    vectors.map((each) => quantise(each).values.reduce((sum, value, at) => sum + term(value, query.values[at]), 0));
  const sizes = [...query.values].map(Math.abs).sort((a, b) => a - b);
  const weight = (value) =>
    [1, 2].filter((thirds) => Math.abs(value) >= sizes[Math.floor((thirds * dimensions) / 3)]).length;
  const [dots, distances] = [dotKernel(query), distanceKernel(query)];

  expect([...distances(Buffer.concat(rows.map((row) => sketchOf(row, dimensions))))]).toEqual(
    sums((a, b) => (a > 0 === b > 0 ? 0 : weight(b))),
  );
  expect([...dots(Buffer.concat(rows))]).toEqual(sums((a, b) => a * b));
});
