// What every panel is given, and the reads that follow it.
import type { RemoteBook, RemoteSpace } from "@minutebook/client";
import type { GROUP as CORE_GROUP, EventRow, Grant, Mark, Participant, Role } from "@minutebook/core";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Address } from "./address.js";
import { orNull, useLoad, useTracked } from "./load.js";

/** Spelt again, since the core's own would bring every schema into the page. */
export const GROUP: typeof CORE_GROUP = "GROUP";

export interface Session {
  book: RemoteBook;
  /** The same server through a client that soon gives up, to tell whether it answers. */
  probe: RemoteBook;
  grant: Grant;
  /** Only decides what to offer. The server decides what is allowed. */
  may(role: Role): boolean;
  signOut(): void;
}

/** One space, at one position, for one viewer. */
export interface Scene {
  address: Address;
  /** A new object after an outage, since the server may have come back with another store. */
  space: RemoteSpace;
  head: number;
  /** Messages that the Writer is yet to read. */
  unread: number;
  /** Why the page may not be up to date. */
  trouble: "No answer" | "Behind" | undefined;
  isLive: boolean;
  /** The options of every read. A new object whenever all must be read again. */
  lens: { asOf: number; until: string | undefined; viewer: string | undefined };
  marks: readonly Mark[];
  people: readonly Participant[] | undefined;
  nameOf(id: string): string;
  /** In order of first appearance, so that the first few people all get different colours. */
  numberOf(id: string): number;
  /** Looks for a new head now. */
  refresh(): void;
}

export const SessionContext = createContext<Session | undefined>(undefined);
export const SceneContext = createContext<Scene | undefined>(undefined);
export const useSession = (): Session => useContext(SessionContext) as Session;
export const useScene = (): Scene => useContext(SceneContext) as Scene;

export type Read<T> = (space: RemoteSpace, lens: Scene["lens"]) => Promise<T>;

/** A read that follows the slider. Undefined until it has an answer; the page shows the wait, and any failure. */
export function useRead<T>(read: Read<T>, inputs: readonly unknown[] = []): T | undefined {
  const { space, lens } = useScene();
  return useTracked(useLoad(() => read(space, lens), [lens, ...inputs])).value;
}

/** Read once, since an event's words are the same at every position. Null if it is erased or hidden. */
export function useEvent(id: string): EventRow | null | undefined {
  const { space, lens } = useScene();
  return useTracked(useLoad(() => orNull(space.get(id, { viewer: lens.viewer, describe: true })), [id, space])).value;
}
