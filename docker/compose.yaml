# docs/how-to/deploy.md explains this file. Its settings and secrets go in .env, beside it.
name: mnemogate

x-mnemogate: &mnemogate
  build:
    context: ..
    dockerfile: docker/Dockerfile
  env_file: .env
  environment:
    DATABASE_URL: postgres://mnemogate:${POSTGRES_PASSWORD:?see docs/how-to/deploy.md}@postgres:5432/mnemogate
    REDIS_URL: redis://:${REDIS_PASSWORD:?see docs/how-to/deploy.md}@redis:6379/0
    MNEMOGATE_SECRET_KEY: ${MNEMOGATE_SECRET_KEY:?see docs/how-to/deploy.md}
    MNEMOGATE_URL: ${MNEMOGATE_URL:?the address at which people reach it}
    MNEMOGATE_LOGS: ${MNEMOGATE_LOGS:-json}
  volumes: [data:/data]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-patience: &patience
  interval: 10s
  timeout: 15s
  retries: 3
  start_period: 60s

services:
  migrate:
    <<: *mnemogate
    command: [mnemogate, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *mnemogate
    command: [mnemogate, serve, --host, 0.0.0.0, --port, "8000", --processes, "2"]
    # Loopback alone: the proxy that ends TLS is the way in.
    ports: ["127.0.0.1:${MNEMOGATE_PORT:-8000}:8000"]
    healthcheck:
      <<: *patience
      test:
        - CMD
        - python
        - -c
        - >-
          from http.client import HTTPConnection;
          web = HTTPConnection("127.0.0.1:8000"); web.request("GET", "/readyz");
          raise SystemExit(web.getresponse().status != 200)

  worker:
    <<: *mnemogate
    command: [mnemogate, worker, --no-beat, --heartbeat, /tmp/worker-heartbeat]
    healthcheck:
      <<: *patience
      test: [CMD-SHELL, "find /tmp/worker-heartbeat -mmin -2 | grep -q ."]

  beat:
    <<: *mnemogate
    command: [mnemogate, beat, --heartbeat, /tmp/beat-heartbeat]
    healthcheck:
      <<: *patience
      test: [CMD-SHELL, "find /tmp/beat-heartbeat -mmin -1 | grep -q ."]

  postgres:
    image: postgres:18-bookworm
    # A failed statement, quoted in the log, would be memory that erasure cannot reach.
    # Keepalives free the locks of a client that was cut off.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse,
      -c, tcp_keepalives_idle=30, -c, tcp_keepalives_interval=5]
    environment:
      POSTGRES_USER: mnemogate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/how-to/deploy.md}
    volumes: [postgres:/var/lib/postgresql]
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      <<: *patience
      # Over TCP, which opens only once the image has finished making the database.
      test: [CMD, pg_isready, --dbname, "postgres://mnemogate@127.0.0.1:5432"]

  redis:
    image: redis:8-alpine
    user: redis
    # It carries only ids and counts, so nothing is saved.
    command: [sh, -c, 'exec redis-server --save "" --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see docs/how-to/deploy.md}
    restart: unless-stopped
    healthcheck:
      <<: *patience
      test: [CMD-SHELL, "redis-cli -u redis://127.0.0.1:6379 ping | grep -q PONG"]

volumes:
  data:
  postgres:
