export default {
  name: "spoken",
  version: 1,
  fold(event, rows) {
    if (event.type === "message") rows.put(event.speaker, { n: (rows.get(event.speaker)?.n ?? 0) + 1 });
  },
};
