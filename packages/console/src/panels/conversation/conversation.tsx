import type { MessageRow } from "@minutebook/core";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Message } from "../../memory/message.js";
import { go } from "../../state/address.js";
import { orNull } from "../../state/load.js";
import { useRead, useScene } from "../../state/scene.js";
import { Slider } from "../../time/slider.js";
import { Button } from "../../ui/buttons.js";
import { Field, Select } from "../../ui/fields.js";
import { ItemLink } from "../../ui/inline.js";
import { Page } from "../../ui/layout.js";
import { Empty } from "../../ui/states.js";
import { clock, longDate } from "../../ui/words.js";
import { useScroller } from "./scroller.js";

export function Conversation(): VNode {
  const { space, lens, people = [], address } = useScene();
  const { message, speaker, channel } = address;
  const query = useMemo(() => ({ ...lens, speaker, channel }), [lens, speaker, channel]);
  const { view, stretch, top, goTo, onScroll } = useScroller((page) => space.messages({ ...query, ...page }), [query]);
  const sought = useRead(async () => (message ? orNull(space.get(message, lens)) : undefined), [message]);
  const jump = (seq: number): void => goTo(seq >= lens.asOf ? "end" : { seq, offsetPx: 0 });
  useLayoutEffect(() => {
    if (message === undefined) goTo("end");
  }, [address.at, lens.until, speaker, channel]);
  useLayoutEffect(() => {
    if (sought) goTo({ seq: sought.seq, offsetPx: (view.current?.clientHeight ?? 0) / 3 });
  }, [sought?.seq]);

  const rows = useMemo(
    () => stretch?.rows.map((row, at, all) => <Row key={row.id} row={row} previous={all[at - 1]} sought={message} />),
    [stretch, message],
  );
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Home" && event.key !== "End") return;
    event.preventDefault();
    jump(event.key === "Home" ? 0 : lens.asOf);
  };
  const speakers = [{ id: "", name: "All speakers" }, ...people.filter(({ spoke }) => spoke)];
  const setChannel = (name: string): void => go({ channel: name.replace(/^#/, ""), message: "" });
  const tools = (
    <>
      <Select label="Speaker" of={speakers} value={speaker} set={(speaker) => go({ speaker, message: "" })} />
      <Field label="Channel" placeholder="All channels" size={12} value={channel} set={setChannel} />
      <Button label="Oldest" onClick={() => jump(0)} />
      <Button label="Latest" onClick={() => goTo("end")} />
    </>
  );
  return (
    <Page aside={tools}>
      {message && sought !== undefined && sought?.status !== "valid" && (
        <p class="notice warn">
          <ItemLink id={message}>That message</ItemLink> is not in the transcript at this position.
        </p>
      )}
      <div class="transcript">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus, for the keys */}
        <section aria-label="Messages" tabIndex={0} ref={view} onScroll={onScroll} onKeyDown={onKeyDown}>
          {rows}
          {rows?.length === 0 && (
            <Empty icon="conversation" title="No messages here">
              {speaker || channel ? "Clear the speaker and the channel, or move" : "Move"} the slider forward, or drop a
              chat export on this page.
            </Empty>
          )}
        </section>
        {(stretch?.hasEarlier || stretch?.hasLater) && (
          <Slider label="Place in the conversation" max={lens.asOf} value={top ?? lens.asOf} set={jump} />
        )}
      </div>
    </Page>
  );
}

function Row({ row, previous, sought }: { row: MessageRow; previous?: MessageRow; sought?: string }): VNode {
  // What a message says never changes, so a row that is read again is not drawn again.
  const said = useMemo(() => <Message row={row} showTime={clock} />, []);
  const newDay = useMemo(() => {
    const day = longDate(row.time);
    return (!previous || longDate(previous.time) !== day) && <h2 class="day">{day}</h2>;
  }, [previous?.time]);
  return (
    <>
      {newDay}
      <div data-seq={row.seq} aria-current={row.id === sought || undefined}>
        {said}
      </div>
    </>
  );
}
