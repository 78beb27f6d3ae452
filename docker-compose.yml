# docker compose up --detach --wait --scale worker=8
# docs/deployment.md has the rest.
name: kgp

# The server builds this image, and the others use it. No kgp is pulled from anywhere.
x-kgp: &kgp
  image: ${COMPOSE_PROJECT_NAME:-kgp}:local
  pull_policy: never
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-daemon: &daemon
  restart: unless-stopped
  logging:
    driver: local  # Unlike the default, it rotates.

# The checks pass -Y off, so that a proxy in Docker's settings does not capture loopback.
x-timing: &timing
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 60s

services:
  server:
    <<: [*kgp, *daemon]
    build:
      context: .
      dockerfile: deploy/Dockerfile
    command: [kgp-server]
    environment:
      KGP_SERVER_LISTEN: 0.0.0.0:50051
      KGP_SERVER_METRICS_LISTEN: 0.0.0.0:9464
      KGP_SERVER_STATE_DIR: /var/lib/kgp/state
      KGP_SERVER_CREATE_TOKENS: "true"
      KGP_SERVER_TOKEN_FILE: /var/lib/kgp/client/token
      KGP_SERVER_WORKER_TOKEN_FILE: /var/lib/kgp/worker/token
      KGP_SERVER_GRAFANA_URL: http://localhost:${GRAFANA_PORT:-3000}
      KGP_SERVER_METRICS_RETENTION_DAYS: ${METRICS_DAYS:-15}
    volumes:
      - state:/var/lib/kgp/state
      - client-token:/var/lib/kgp/client
      - worker-token:/var/lib/kgp/worker
    ports:
      - 127.0.0.1:${SERVER_PORT:-50051}:50051
    healthcheck:
      <<: *timing
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:9464/healthz"]

  worker:
    <<: [*kgp, *daemon]
    command: [kgp-worker]
    environment:
      KGP_WORKER_SERVER: server:50051
      KGP_WORKER_TOKEN_FILE: /var/lib/kgp/worker/token
      KGP_WORKER_METRICS_LISTEN: 0.0.0.0:9465
      # Otherwise each copy would take every core.
      KGP_WORKER_THREADS: ${WORKER_THREADS:-1}
    # The most for one worker. The server also keeps all of them together within the host's memory.
    mem_limit: ${WORKER_MEMORY:-4g}
    deploy:
      replicas: ${WORKERS:-2}
    volumes:
      - worker-token:/var/lib/kgp/worker:ro
    depends_on:
      server:
        condition: service_healthy
    healthcheck:
      <<: *timing
      test:
        - CMD-SHELL
        - wget -q -Y off -O - http://127.0.0.1:9465/metrics | grep -x 'kgp_worker_connected 1'

  # docker compose run --rm client submit examples/rides.csv
  # It depends on no service: `run` would build that one's image, and log it among the results.
  client:
    <<: *kgp
    profiles: [client]
    entrypoint: [compose-client]
    environment:
      KGP_SERVER: server:50051
      KGP_TOKEN_FILE: /var/lib/kgp/client/token
    # The entry point becomes the owner of your folder, and drops every capability. The init
    # process stays root, and needs KILL to pass signals on.
    user: ${CLIENT_USER:-0:0}
    cap_add: [KILL, SETGID, SETPCAP, SETUID]
    # The image's group lets it read the token.
    group_add: ["10001"]
    working_dir: /work
    volumes:
      - ${DATA_DIR:-.}:/work
      - ./deploy:/checkout:ro,z  # Only to see who owns it.
      - client-token:/var/lib/kgp/client:ro

  prometheus:
    <<: *daemon
    image: prom/prometheus:v3.16.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=${METRICS_DAYS:-15}d
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro,z
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090
    healthcheck:
      <<: *timing
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *daemon
    image: grafana/grafana:13.3.1
    environment:
      # Anyone may look. Nobody may log in, so there is no default password to change.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      # Otherwise its Prometheus plugin updates itself at each start, and the version is no pin.
      GF_PLUGINS_PREINSTALL_AUTO_UPDATE: "false"
      NO_PROXY: prometheus
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/cluster.json
    volumes:
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro,z
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro,z
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro,z
      - grafana:/var/lib/grafana
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    depends_on:
      prometheus:
        condition: service_healthy
    healthcheck:
      <<: *timing
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:3000/api/health"]

volumes:
  state:
  client-token:
  worker-token:
  prometheus:
  grafana:
