import type { RemoteSpace } from "@minutebook/client";
import type { Mark } from "@minutebook/core";
import { useGathered } from "../state/load.js";

const PAGE = 5000;
const NO_MARKS: readonly Mark[] = [];

/** Every mark up to the head. The list is a new one only when it has grown. */
export function useMarks(space: RemoteSpace, head: number, viewer: string | undefined): readonly Mark[] {
  async function extend(known: readonly Mark[], after: number): Promise<readonly Mark[]> {
    const page = await space.marks({ asOf: head, viewer, after, limit: PAGE });
    const marks = page.length > 0 ? [...known, ...page] : known;
    return page.length < PAGE ? marks : extend(marks, page.at(-1)?.seq ?? head);
  }
  return useGathered(NO_MARKS, extend, head, [space, viewer]);
}
