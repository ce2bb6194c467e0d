import type { RemoteBook, RemoteSpace, StoredEvent } from "@minutebook/client";
import type { GROUP as CORE_GROUP, Grant, Mark, Participant, Role } from "@minutebook/core";
import { createContext } from "preact";
import { useContext, useEffect } from "preact/hooks";
import type { Address } from "./address.js";
import { type Loading, useLoad } from "./load.js";

/** Spelt again, since the core's own would bring every schema into the page. */
export const GROUP: typeof CORE_GROUP = "GROUP";

export interface Session {
  book: RemoteBook;
  /** The same server through a client that soon gives up, to tell whether it answers. */
  probe: RemoteBook;
  grant: Grant;
  signOut(): void;
}

/** One space, at one position, for one viewer: what every panel shows a side of. */
export interface Scene extends Session {
  address: Address;
  space: RemoteSpace;
  head: number;
  /** Messages that the Writer is yet to read. */
  unread: number;
  /** Why the page may not be up to date. */
  trouble: "No answer" | "Behind" | undefined;
  isLive: boolean;
  /** The options of every read. */
  lens: { asOf: number; until: string | undefined; viewer: string | undefined };
  /** Changes when all that was read must be read again: after an erasure, or an outage. */
  epoch: string;
  marks: readonly Mark[];
  /** Undefined until they have been read. */
  people: readonly Participant[] | undefined;
  nameOf(id: string): string;
  /** In order of first appearance, from 1, so that the first few people all get different colours. */
  placeOf(id: string): number;
  /** Read once, since an event's words are the same at every position. Null if it is erased or hidden. */
  eventOf(id: string): Promise<StoredEvent | null>;
  /** Looks for a new head now. */
  refresh(): void;
}

export const SceneContext = createContext<Scene | undefined>(undefined);

export function useScene(): Scene {
  const scene = useContext(SceneContext);
  if (!scene) throw new Error("A panel was drawn outside a space.");
  return scene;
}

type Read<T> = (space: RemoteSpace, lens: Scene["lens"]) => Promise<T>;

/** A read that follows the slider. */
export function useRead<T>(read: Read<T>, inputs: readonly unknown[] = []): Loading<T> {
  const { space, lens, epoch } = useScene();
  return useLoad(() => read(space, lens), [lens.asOf, lens.until, lens.viewer, epoch, ...inputs]);
}

/** As `useRead`, for a read that may log a receipt. That moves the head, and to follow it would ask for ever. */
export function useServed<T extends { asOf: number; receipt?: string }>(
  read: Read<T>,
  inputs: readonly unknown[] = [],
): Loading<T> {
  const { space, lens, address } = useScene();
  const served = useLoad(() => read(space, lens), [address.at, lens.until, ...inputs]);
  const servedAt = served.isBusy || served.error || served.value?.receipt ? undefined : served.value?.asOf;
  useEffect(() => {
    if (servedAt !== undefined && servedAt !== lens.asOf) served.reload();
  }, [servedAt, lens.asOf]);
  return served;
}

export function useEvent(id: string): Loading<StoredEvent | null> {
  const { eventOf, epoch } = useScene();
  return useLoad(() => eventOf(id), [id, epoch]);
}

/** Only decides what to offer. The server decides what is allowed. */
export function may({ role }: Grant, needed: Role): boolean {
  return role === needed || role === "admin";
}
