// A stand-in for EventStoreDB, built on the client's own service definitions. It follows the documented behaviour of
// reads, appends and subscriptions on one stream, soft deletes and gossip. It is not the server, and proves nothing about the server.
import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { Metadata, Server, ServerCredentials, status } from "@grpc/grpc-js";

const generated = (name) => createRequire(import.meta.url)(`@eventstore/db-client/generated/${name}`);
const { StreamsService } = generated("streams_grpc_pb");
const { GossipService } = generated("gossip_grpc_pb");
const { ClusterInfo, EndPoint, MemberInfo } = generated("gossip_pb");
const { AppendResp, DeleteResp, ReadResp } = generated("streams_pb");
const { Empty, StreamIdentifier, UUID } = generated("shared_pb");

const MAX_APPEND_BYTES = 1_048_576;
const BACKWARDS = 1;

const nameOf = (options) => Buffer.from(options.getStreamIdentifier().getStreamName_asU8()).toString();
const identifierOf = (name) => new StreamIdentifier().setStreamName(Buffer.from(name));

function failure(code, exception) {
  const metadata = new Metadata();
  metadata.set("exception", exception);
  return { code, details: exception, metadata };
}

function responseOf(name, { id, type, contentType, data, revision }) {
  const event = new ReadResp.ReadEvent.RecordedEvent()
    .setId(new UUID().setString(id))
    .setStreamIdentifier(identifierOf(name))
    .setStreamRevision(String(revision))
    .setData(data);
  event.getMetadataMap().set("type", type).set("content-type", contentType).set("created", "0");
  return new ReadResp().setEvent(new ReadResp.ReadEvent().setEvent(event));
}

export async function startEventStore(credentials = ServerCredentials.createInsecure()) {
  /** By name: the events that remain, each with its revision. Tests may alter them. */
  const streams = new Map();
  const subscribers = new Set();
  const faults = { denied: false, dropReply: undefined, gossipMs: 0, followerPort: undefined };

  function read(call) {
    const options = call.request.getOptions();
    const [from, name] = [options.getStream(), nameOf(options.getStream())];
    if (faults.denied) return call.emit("error", failure(status.PERMISSION_DENIED, "access-denied"));
    if (options.hasSubscription()) {
      const subscriber = { name, call };
      subscribers.add(subscriber);
      call.on("cancelled", () => subscribers.delete(subscriber));
      return call.write(new ReadResp().setConfirmation(new ReadResp.SubscriptionConfirmation()));
    }
    const events = streams.get(name);
    if (events) {
      const range =
        options.getReadDirection() === BACKWARDS
          ? events.toReversed()
          : events.filter(({ revision }) => revision >= Number(from.getRevision()));
      for (const event of range.slice(0, Number(options.getCount()))) call.write(responseOf(name, event));
    } else {
      call.write(
        new ReadResp().setStreamNotFound(new ReadResp.StreamNotFound().setStreamIdentifier(identifierOf(name))),
      );
    }
    call.end();
  }

  function store(options, messages, reply) {
    const name = nameOf(options);
    if (messages.reduce((bytes, each) => bytes + each.getData_asU8().length, 0) > MAX_APPEND_BYTES) {
      return reply(failure(status.INVALID_ARGUMENT, "maximum-append-size-exceeded"));
    }
    if (streams.has(name) ? options.hasNoStream() : options.hasStreamExists()) {
      const wrong = new AppendResp.WrongExpectedVersion().setCurrentNoStream(new Empty());
      return reply(null, new AppendResp().setWrongExpectedVersion(wrong));
    }
    const events = streams.get(name) ?? [];
    streams.set(name, events);
    for (const message of messages) {
      const event = {
        id: message.getId().getString(),
        type: message.getMetadataMap().get("type"),
        contentType: message.getMetadataMap().get("content-type"),
        data: Buffer.from(message.getData_asU8()),
        revision: (events.at(-1)?.revision ?? -1) + 1,
      };
      events.push(event);
      for (const each of subscribers) if (each.name === name) each.call.write(responseOf(name, event));
    }
    const { dropReply } = faults;
    faults.dropReply = undefined;
    if (dropReply) return dropReply(reply);
    reply(
      null,
      new AppendResp().setSuccess(new AppendResp.Success().setCurrentRevision(String(events.at(-1).revision))),
    );
  }

  function append(call, reply) {
    const requests = [];
    call.on("data", (request) => requests.push(request));
    call.on("end", () => {
      const [first, ...rest] = requests;
      if (!call.cancelled && first)
        store(
          first.getOptions(),
          rest.map((each) => each.getProposedMessage()),
          reply,
        );
    });
  }

  function softDelete({ request }, reply) {
    const name = nameOf(request.getOptions());
    const data = Buffer.from('{"$tb":9223372036854775807}');
    streams.set(`$$${name}`, [
      { id: randomUUID(), type: "$metadata", contentType: "application/json", data, revision: 0 },
    ]);
    streams.delete(name);
    reply(null, new DeleteResp());
  }

  function gossip(_, reply) {
    const member = (state, at) =>
      new MemberInfo()
        .setInstanceId(new UUID().setString(randomUUID()))
        .setState(MemberInfo.VNodeState[state])
        .setIsAlive(true)
        .setHttpEndPoint(new EndPoint().setAddress("127.0.0.1").setPort(at));
    const members = [member("LEADER", port), ...(faults.followerPort ? [member("FOLLOWER", faults.followerPort)] : [])];
    setTimeout(reply, faults.gossipMs, null, new ClusterInfo().setMembersList(members));
  }

  const server = new Server();
  server.addService(StreamsService, { read, append, delete: softDelete });
  server.addService(GossipService, { read: gossip });
  const port = await new Promise((resolve, reject) =>
    server.bindAsync("127.0.0.1:0", credentials, (error, it) => (error ? reject(error) : resolve(it))),
  );
  return {
    port,
    streams,
    subscribers,
    faults,
    /** The next append is stored, and gets an error or no answer. Resolves when it has been stored. */
    dropReply: (cuts) =>
      new Promise((done) => {
        faults.dropReply = (reply) => {
          if (cuts) reply({ code: status.UNAVAILABLE, details: "Connection dropped" });
          done();
        };
      }),
    close: () => server.forceShutdown(),
  };
}
