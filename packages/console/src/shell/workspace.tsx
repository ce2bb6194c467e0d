import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useDroppedFiles } from "../importing/drop.js";
import { ImportDialog } from "../importing/import-dialog.js";
import { go, PANELS, slide, TITLES, useAddress } from "../state/address.js";
import { usePoll } from "../state/load.js";
import type { Session } from "../state/scene.js";
import { Icon } from "../ui/icon.js";
import { Empty, Loaded } from "../ui/states.js";
import { Toast } from "../ui/toast.js";
import { Shortcuts, useKeys } from "./shortcuts.js";
import { MOST_SPACES, Sidebar } from "./sidebar.js";
import { SpaceView, useSignOutOn } from "./space-view.js";

const SPACES_EVERY_MS = 5000;

export function Workspace({ session }: { session: Session }): VNode {
  const address = useAddress();
  const { space, panel } = address;
  const spaces = usePoll(() => session.book.spaces({ limit: MOST_SPACES }), SPACES_EVERY_MS);
  const [dialog, setDialog] = useState<"import" | "shortcuts">();
  const [files, setFiles] = useState<readonly File[]>([]);
  const isDragging = useDroppedFiles((dropped) => {
    setFiles(dropped);
    setDialog("import");
  });
  const close = (): void => {
    setDialog(undefined);
    setFiles([]);
  };

  useSignOutOn(spaces.error, session);
  const first = spaces.value?.[0];
  useEffect(() => {
    if (space === undefined && first !== undefined) slide({ space: first });
  }, [space, first]);
  useEffect(() => {
    document.title = [TITLES[panel], space, "Minutebook"].filter(Boolean).join(" · ");
  }, [space, panel]);
  useKeys({
    ...Object.fromEntries(PANELS.map((each, at) => [at + 1, () => go({ panel: each })])),
    "/": () => {
      go({ panel: "ask" });
      // Preact has drawn the panel by then.
      setTimeout(() => document.querySelector<HTMLInputElement>("#question")?.select());
    },
    "?": () => setDialog("shortcuts"),
  });

  const welcome = (
    <Empty icon="import" title={space === undefined ? "Nothing is stored yet" : "This space is empty"}>
      <p>
        Drop a chat export anywhere on this page: Slack, Discord, WhatsApp, Telegram, ChatGPT, CSV, JSON or plain text.
      </p>
      <button type="button" class="primary" onClick={() => setDialog("import")}>
        Choose a file
      </button>
    </Empty>
  );
  return (
    <div class="workspace">
      <Sidebar session={session} address={address} spaces={spaces.value ?? []} open={setDialog} />
      {space === undefined ? (
        <main class="stage">
          <Loaded from={spaces}>{(names) => names.length === 0 && welcome}</Loaded>
        </main>
      ) : (
        <SpaceView key={space} name={space} session={session} address={address} welcome={welcome} />
      )}
      {dialog === "shortcuts" && <Shortcuts close={close} />}
      {dialog === "import" && (
        <ImportDialog
          session={session}
          space={space}
          files={files}
          choose={setFiles}
          close={close}
          done={spaces.reload}
        />
      )}
      <Toast />
      {isDragging && (
        <div class="drop">
          <Icon name="import" /> Drop to see how it would be read
        </div>
      )}
    </div>
  );
}
