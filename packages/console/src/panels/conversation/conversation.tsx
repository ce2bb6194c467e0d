import type { MessageRow } from "@minutebook/client";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { Message } from "../../memory/message.js";
import { go } from "../../state/address.js";
import { orNull, useLoad } from "../../state/load.js";
import { useScene } from "../../state/scene.js";
import { Slider } from "../../time/slider.js";
import { Button, Input } from "../../ui/controls.js";
import { ItemLink, Page } from "../../ui/parts.js";
import { Empty, Failure, Waiting } from "../../ui/states.js";
import { clock, day } from "../../ui/words.js";
import { useScroller } from "./scroller.js";

export function Conversation(): VNode {
  const { space, lens, people, address, epoch } = useScene();
  const { message, speaker, channel } = address;
  const { list, stretch, error, top, aim, retry, onScroll } = useScroller((page) =>
    space.messages({ ...lens, speaker, channel, ...page }),
  );
  const sought = useLoad(async () => (message === undefined ? null : orNull(space.get(message, lens))), [message]);
  useEffect(() => {
    if (message === undefined) aim("end");
  }, [address.at, lens.until, speaker, channel]);
  useEffect(() => {
    if (message === undefined || !sought.isBusy) aim("here");
  }, [lens.asOf, epoch]);
  useEffect(() => {
    if (message !== undefined && !sought.isBusy) aim(sought.value ? { seq: sought.value.seq, block: "center" } : "end");
  }, [sought.value, sought.isBusy]);

  const rows = useMemo(
    () =>
      stretch?.rows.map((row, at) => (
        <Row key={row.id} row={row} previous={stretch.rows[at - 1]} isSought={row.id === message} />
      )),
    [stretch, message],
  );
  const isLong = stretch !== undefined && !(stretch.isFirst && stretch.isLast);
  const isFiltered = speaker !== undefined || channel !== undefined;
  const jump = (seq: number): void => aim(seq >= lens.asOf ? "end" : { seq, block: "start" });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Home" && event.key !== "End") return;
    event.preventDefault();
    jump(event.key === "Home" ? 1 : lens.asOf);
  };
  const tools = (
    <>
      <select
        aria-label="Speaker"
        value={speaker ?? ""}
        onChange={(event) => go({ speaker: event.currentTarget.value, message: "" })}
      >
        <option value="">All speakers</option>
        {people
          ?.filter(({ spoke }) => spoke)
          .map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
      </select>
      <Input
        aria-label="Channel"
        placeholder="All channels"
        size={12}
        value={channel}
        onChange={(event) => go({ channel: event.currentTarget.value.trim().replace(/^#/, ""), message: "" })}
      />
      <Button onClick={() => jump(1)}>Oldest</Button>
      <Button onClick={() => aim("end")}>Latest</Button>
    </>
  );
  return (
    <Page tools={tools}>
      <Failure error={error} retry={retry} />
      {message !== undefined && !sought.isBusy && !sought.error && sought.value?.status !== "valid" && (
        <p class="notice warn block">
          <ItemLink id={message}>That message</ItemLink> is not in the transcript at this position.
        </p>
      )}
      <div class={isLong ? "transcript long" : "transcript"}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus, for the keys */}
        <section aria-label="Messages" tabIndex={0} ref={list} onScroll={onScroll} onKeyDown={onKeyDown}>
          {!stretch && error === undefined && <Waiting />}
          {rows}
          {rows?.length === 0 && (
            <Empty icon="conversation" title="No messages here">
              <p>
                {isFiltered ? "Clear the speaker and the channel, or move" : "Move"} the slider forward, or drop a chat
                export on this page.
              </p>
            </Empty>
          )}
        </section>
        {isLong && (
          <Slider
            label="Place in the conversation"
            class="rail"
            min={1}
            max={lens.asOf}
            value={top ?? lens.asOf}
            set={jump}
          />
        )}
      </div>
    </Page>
  );
}

function Row({ row, previous, isSought }: { row: MessageRow; previous?: MessageRow; isSought: boolean }): VNode {
  // A page that slides in leaves the other rows as they are.
  const { today, said } = useMemo(
    () => ({ today: day(row.time), said: <Message row={row} showTime={clock} /> }),
    [row],
  );
  const startsDay = useMemo(() => !previous || day(previous.time) !== today, [previous, today]);
  return (
    <>
      {startsDay && <h2 class="day">{today}</h2>}
      <div data-seq={row.seq} aria-current={isSought || undefined}>
        {said}
      </div>
    </>
  );
}
