# One machine: PostgreSQL, a gateway and workers. See docs/clusters.md.
name: sentinel

x-sentinel: &sentinel
  build: { context: .., dockerfile: deploy/gateway.Dockerfile }
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }
  # Tokens for GitHub, Slack, a model and so on.
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgres://sentinel:${POSTGRES_PASSWORD:?set it, for example from openssl rand -hex 16}@postgres/sentinel
    SENTINEL_TOKEN: ${SENTINEL_TOKEN:?set it, for example from openssl rand -hex 32}
    SENTINEL_CONFIG_DIR: /etc/sentinel
  volumes: [/data, "./k8s/config:/etc/sentinel:ro"]
  cap_drop: [ALL]
  stop_grace_period: 40s
  healthcheck:
    test: [CMD, node, --eval, "fetch('http://127.0.0.1:8000/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
    interval: 15s
    start_period: 60s

services:
  postgres:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sentinel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # By TCP: while the database is first made, a server answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sentinel]
      interval: 5s
      start_period: 60s

  gateway:
    <<: *sentinel
    command:
      [
        serve,
        --no-worker,
        --host,
        0.0.0.0,
        --port,
        "8000",
        --data-dir,
        /data,
        --allow,
        "${SENTINEL_ALLOW:?set it to a glob of repository URLs}",
      ]
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *sentinel
    command: [worker, --host, 0.0.0.0, --port, "8000", --data-dir, /data, --allow, "${SENTINEL_ALLOW}"]
    # Docker's defaults forbid the user namespaces and the fresh /proc that the test sandbox is made of.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

volumes:
  postgres:
