# From the root of the repository: docker build -f infra/Dockerfile -t minutebook .
FROM node:20-bookworm-slim AS build
ENV ONNXRUNTIME_NODE_INSTALL=skip TURBO_TELEMETRY_DISABLED=1
WORKDIR /app
COPY . .
# Installing also builds dist/.
RUN npm ci && npm prune --omit=dev --ignore-scripts && node infra/trim.mjs --force

FROM node:20-bookworm-slim
ENV NODE_ENV=production MINUTEBOOK_DATA=/data/store MINUTEBOOK_CACHE=/data/cache MINUTEBOOK_HOST=0.0.0.0
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/models models
RUN mkdir /data && chown node:node /data
USER node
VOLUME /data
EXPOSE 7410
HEALTHCHECK --start-period=5m \
  CMD ["node", "-e", "fetch('http://127.0.0.1:7410/healthz').then((it) => process.exit(it.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/cli.js"]
CMD ["serve"]
