import type { VNode } from "preact";
import { type Address, hrefTo, hrefToSpace, PANELS, TITLES } from "../state/address.js";
import { switchTheme } from "../state/saved.js";
import { useSession } from "../state/scene.js";
import { Button } from "../ui/buttons.js";
import { Field, Select } from "../ui/fields.js";
import { Icon } from "../ui/icon.js";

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
  address: Address;
  spaces: readonly string[];
  openImport(): void;
  openShortcuts(): void;
}

export function Sidebar({ address: { space, panel }, spaces, openImport, openShortcuts }: Props): VNode {
  const { grant, signOut } = useSession();
  const names = space === undefined || spaces.includes(space) ? spaces : [space, ...spaces];
  const picker = { label: "Space", value: space, set: (name: string) => location.assign(hrefToSpace(name)) };
  return (
    <div class="sidebar">
      <Brand />
      {spaces.length < MOST_SPACES ? <Select {...picker} of={names} /> : <Field {...picker} suggestions={names} />}
      <nav aria-label="Panels">
        {PANELS.map((each) => (
          <a key={each} href={hrefTo({ panel: each })} aria-current={each === panel ? "page" : undefined}>
            <Icon name={each} />
            <span>{TITLES[each]}</span>
          </a>
        ))}
      </nav>
      <footer>
        <button type="button" class="import" onClick={openImport}>
          <Icon name="import" />
          <span>Import a chat</span>
        </button>
        <small>{grant.id ? `${grant.role} key` : "No key needed"}</small>
        <Button icon="keys" label="Keyboard shortcuts" onClick={openShortcuts} />
        <Button icon="theme" label="Switch between light and dark" onClick={switchTheme} />
        {grant.id && <Button icon="leave" label="Sign out" onClick={signOut} />}
      </footer>
    </div>
  );
}
