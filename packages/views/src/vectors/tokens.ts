/*
 * Late interaction, after ColBERT (Khattab and Zaharia 2020). One vector blurs a message that speaks of three things, so
 * each token of a question is also compared with the nearest token of the message. A token is kept as a bare sketch.
 */
import { quantise, setBits, sketchBytes } from "./block.js";
import { distanceKernel } from "./kernel.js";

export function encodeTokens(tokens: readonly Float32Array[]): Buffer {
  const stride = sketchBytes(tokens[0]?.length ?? 0, 0);
  const sketches = Buffer.alloc(tokens.length * stride);
  for (const [at, token] of tokens.entries()) setBits(sketches.subarray(at * stride), token, (value) => value > 0);
  return sketches;
}

/**
 * For each token of a query, how near the nearest of some encoded tokens is. The parts add up to at most 1, like a cosine.
 * A model gives a word that matters a longer vector, so that has a greater part.
 */
export function tokenScorer(query: readonly Float32Array[]): (sketches: Buffer) => number[] {
  const weights = query.map((token) => token.reduce((sum, value) => sum + value * value, 0));
  const whole = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  const scorers = query.map((token, at) => {
    const [distancesTo, share] = [distanceKernel(quantise(token), 0), (weights[at] as number) / whole];
    return (sketches: Buffer): number => share * (1 - (2 * leastOf(distancesTo(sketches))) / token.length);
  });
  return (sketches) => scorers.map((score) => score(sketches));
}

function leastOf(values: Uint16Array): number {
  let least = Infinity;
  for (const value of values) if (value < least) least = value;
  return least;
}
