import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useDroppedFiles } from "../importing/drop.js";
import { ImportDialog } from "../importing/import-dialog.js";
import { go, PANELS, slide, TITLES, useAddress } from "../state/address.js";
import { usePoll } from "../state/load.js";
import { useSession } from "../state/scene.js";
import { Button } from "../ui/buttons.js";
import { Empty, ReadStatus } from "../ui/states.js";
import { Toast } from "../ui/toast.js";
import { Shortcuts, useKeys } from "./shortcuts.js";
import { MOST_SPACES, Sidebar } from "./sidebar.js";
import { SpaceView } from "./space-view.js";

const SPACES_EVERY_MS = 5000;

export function Workspace(): VNode {
  const { book } = useSession();
  const address = useAddress();
  const { space, panel } = address;
  const spaces = usePoll(() => book.spaces({ limit: MOST_SPACES }), SPACES_EVERY_MS);
  /** The open dialog: the list of shortcuts, or the import of these files. */
  const [dialog, setDialog] = useState<"shortcuts" | File[]>();
  const [openImport, openShortcuts] = [() => setDialog([]), () => setDialog("shortcuts")];
  const close = (): void => setDialog(undefined);
  const isDragging = useDroppedFiles(setDialog);

  const first = spaces.value?.[0];
  useEffect(() => {
    if (space === undefined && first !== undefined) slide({ space: first });
    document.title = [TITLES[panel], space, "Minutebook"].filter(Boolean).join(" · ");
  }, [space, panel, first]);
  useKeys({
    ...Object.fromEntries(PANELS.map((each, at) => [at + 1, () => go({ panel: each })])),
    "/": () => {
      go({ panel: "ask" });
      // Preact has drawn the panel by then.
      setTimeout(() => document.querySelector<HTMLInputElement>("#question")?.select());
    },
    "?": openShortcuts,
  });

  const welcome = (
    <main>
      <Empty icon="import" title={space === undefined ? "Nothing is stored yet" : "This space is empty"}>
        Drop a chat export anywhere on this page: Slack, Discord, WhatsApp, Telegram, ChatGPT, CSV, JSON or plain text.
        <Button class="primary" label="Choose a file" onClick={openImport} />
      </Empty>
    </main>
  );
  return (
    <div class="workspace">
      <Sidebar address={address} spaces={spaces.value ?? []} openImport={openImport} openShortcuts={openShortcuts} />
      <div class="stage">
        <ReadStatus />
        {space === undefined && spaces.value?.length === 0 && welcome}
        {space !== undefined && <SpaceView key={space} name={space} address={address} welcome={welcome} />}
      </div>
      {dialog === "shortcuts" && <Shortcuts close={close} />}
      {Array.isArray(dialog) && (
        <ImportDialog space={space} files={dialog} choose={setDialog} close={close} done={spaces.reload} />
      )}
      <Toast />
      {isDragging && <div class="drop">Drop to see how it would be read</div>}
    </div>
  );
}
