import { readFileSync } from "node:fs";
import { type Address, badAddress } from "./address.js";

/** Reads the value of a parameter. It never repeats one in an error, since a password may have strayed there. */
type Reader<T> = (text: string, name: string) => T;
export type Values<R extends Record<string, Reader<unknown>>> = { [Name in keyof R]?: ReturnType<R[Name]> };

export const DEFAULT_TIMEOUT_MS = 15_000;

/** The parameters that the address gives, each under its name in `readers`, whatever its letter case. */
export function readParameters<R extends Record<string, Reader<unknown>>>(
  { parameters }: Address,
  readers: R,
): Values<R> {
  const values = [...parameters].map(([given, text]) => {
    const [name, read] = Object.entries(readers).find(([each]) => each.toLowerCase() === given.toLowerCase()) ?? [];
    if (name && read) return [name, read(text, name)];
    throw badAddress(`has a parameter that is none of ${Object.keys(readers).join(", ")}`);
  });
  return Object.fromEntries(values);
}

export function whole(least: number, most: number): Reader<number> {
  return (text, name) => {
    if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw badAddress(`must give "${name}" as a whole number from ${least} to ${most}`);
  };
}

export function oneOf<T extends string>(...choices: T[]): Reader<T> {
  return (text, name) => {
    const choice = choices.find((each) => each === text.toLowerCase());
    if (choice) return choice;
    throw badAddress(`must give "${name}" as one of ${choices.join(", ")}`);
  };
}

export function file(path: string, name: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw badAddress(`names a "${name}" file that cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
}

export const flag: Reader<boolean> = (text, name) => oneOf("true", "false")(text, name) === "true";
export const timeout = whole(100, 600_000);
