import type { RemoteSpace, VerdictRow } from "@minutebook/client";
import type { VerdictsOptions } from "@minutebook/core";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { go, hrefTo, slide } from "../../state/address.js";
import { useScene } from "../../state/scene.js";
import { Choice, Search } from "../../ui/fields.js";
import { Badge, Lock, Text } from "../../ui/inline.js";
import { List, usePaged } from "../../ui/layout.js";
import { figure } from "../../ui/words.js";

const PAGE = 100;
const STATUSES = { "": "all", valid: "valid", withdrawn: "withdrawn", pending: "pending" };
const NO_MATCH = "None matches. Try fewer words, or another status.";
const NONE = "No verdicts yet. An agent records one with space.verdict(): a conclusion, with what it rests on.";

export function VerdictFilters(): VNode {
  return (
    <>
      <Search label="Search the verdicts" />
      <Choice label="Status" of={STATUSES} value={useScene().address.status ?? ""} set={(status) => go({ status })} />
    </>
  );
}

/** A row does not say who may see it, so the same stretch is read again as the public sees it. */
async function readNewest(
  space: RemoteSpace,
  query: VerdictsOptions,
): Promise<(VerdictRow & { isPrivate: boolean })[]> {
  const rows = await space.verdicts({ ...query, newestFirst: true });
  const after = (rows.at(-1)?.seq ?? 1) - 1;
  const open =
    rows.length > 0
      ? await space.verdicts({ asOf: query.asOf, search: query.search, after, audience: "everyone" })
      : [];
  const publicIds = new Set(open.map(({ id }) => id));
  return rows.map((row) => ({ ...row, isPrivate: !publicIds.has(row.id) }));
}

export function VerdictList(): VNode {
  const { verdict, search, status } = useScene().address;
  const filters = { search, status: status as VerdictRow["status"] | undefined };
  const [rows, more] = usePaged(PAGE, (space, page) => readNewest(space, { ...page, ...filters }), [status, search]);
  // It goes in the URL, so that it stays while the slider moves.
  const newest = rows?.[0]?.id;
  useEffect(() => {
    if (verdict === undefined && newest !== undefined) slide({ verdict: newest });
  }, [verdict, newest]);
  return (
    <nav class="card list" aria-label="Verdicts">
      <List of={rows} first={Infinity} empty={search || status ? NO_MATCH : NONE}>
        {({ id, claim, status, since, erased, isPrivate }) => (
          <a key={id} class="row-link" href={hrefTo({ verdict: id })} aria-current={id === verdict || undefined}>
            <Text most={140}>{erased ? "(erased)" : claim}</Text>
            <span class="meta">
              <Badge>{status}</Badge> since seq {figure(since)} {isPrivate && <Lock />}
            </span>
          </a>
        )}
      </List>
      {more}
    </nav>
  );
}
