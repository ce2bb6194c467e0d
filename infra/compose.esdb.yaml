# One KurrentDB (EventStoreDB's new name) and two nodes that each serve every space. No TLS: only the nodes' ports are
# published, on the loopback address. A node does not listen until there is a key, so make one first:
#
#   docker compose -f infra/compose.esdb.yaml run --rm node-a keys create --role admin --all-spaces
#   docker compose -f infra/compose.esdb.yaml up
x-minutebook: &minutebook
  build:
    context: ..
    dockerfile: infra/Dockerfile
  init: true
  restart: unless-stopped
  environment:
    MINUTEBOOK_LOG: kurrentdb://eventstore:2113/minutebook?tls=false
  depends_on:
    eventstore: { condition: service_healthy }

services:
  eventstore:
    image: docker.kurrent.io/kurrent-lts/kurrentdb:26.0.3
    restart: unless-stopped
    environment:
      KURRENTDB_INSECURE: "true"
      KURRENTDB_RUN_PROJECTIONS: None
      KURRENTDB_TELEMETRY_OPTOUT: "true"
    healthcheck:
      test: ["CMD", "curl", "--fail", "--silent", "http://localhost:2113/health/live"]
      interval: 5s
      retries: 30
    volumes: ["eventstore:/var/lib/kurrentdb"]

  node-a:
    <<: *minutebook
    ports: ["127.0.0.1:7410:7410"]
    volumes: ["node-a:/data"]
  node-b:
    <<: *minutebook
    ports: ["127.0.0.1:7420:7410"]
    volumes: ["node-b:/data"]

volumes:
  eventstore:
  node-a:
  node-b:
