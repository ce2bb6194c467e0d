import type { VNode } from "preact";
import { type Address, hrefTo, hrefToSpace, PANELS, TITLES } from "../state/address.js";
import { switchTheme } from "../state/saved.js";
import type { Session } from "../state/scene.js";
import { Input, submitting } from "../ui/controls.js";
import { Icon, IconButton } from "../ui/icon.js";

/** With more, the list becomes a field to type a name in. */
export const MOST_SPACES = 500;

export function Brand(): VNode {
  return (
    <div class="brand">
      <img src="console/icon.svg" alt="" width="26" height="26" />
      <span>Minutebook</span>
    </div>
  );
}

interface Props {
  session: Session;
  address: Address;
  spaces: readonly string[];
  open(dialog: "import" | "shortcuts"): void;
}

export function Sidebar({ session: { grant, signOut }, address, spaces, open }: Props): VNode {
  return (
    <div class="sidebar">
      <Brand />
      <SpacePicker current={address.space} spaces={spaces} />
      <nav aria-label="Panels">
        {PANELS.map((panel) => (
          <a
            key={panel}
            href={hrefTo({ panel })}
            aria-label={TITLES[panel]}
            aria-current={panel === address.panel ? "page" : undefined}
          >
            <Icon name={panel} />
            <span>{TITLES[panel]}</span>
          </a>
        ))}
      </nav>
      <div class="tools">
        <button type="button" class="import" aria-label="Import a chat" onClick={() => open("import")}>
          <Icon name="import" />
          <span>Import a chat</span>
        </button>
        <span class="role">{grant.id ? `${grant.role} key` : "No key needed"}</span>
        <IconButton name="keys" label="Keyboard shortcuts" onClick={() => open("shortcuts")} />
        <IconButton name="theme" label="Switch between light and dark" onClick={switchTheme} />
        {grant.id && <IconButton name="leave" label="Sign out" onClick={signOut} />}
      </div>
    </div>
  );
}

function SpacePicker({ current, spaces }: { current: string | undefined; spaces: readonly string[] }): VNode {
  const open = (name: string): void => location.assign(hrefToSpace(name));
  const names = current === undefined || spaces.includes(current) ? spaces : [current, ...spaces];
  const options = names.map((name) => (
    <option key={name} value={name}>
      {name}
    </option>
  ));
  return (
    <form class="field space" onSubmit={submitting((field) => open(field("space")))}>
      <label for="space">Space</label>
      {spaces.length < MOST_SPACES ? (
        <select id="space" value={current} disabled={!current} onChange={(event) => open(event.currentTarget.value)}>
          {options}
        </select>
      ) : (
        <>
          <Input id="space" name="space" list="spaces" value={current} required />
          <datalist id="spaces">{options}</datalist>
        </>
      )}
    </form>
  );
}
