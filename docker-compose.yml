# PostgreSQL, MLflow and a Ray cluster on one machine. See docs/clusters.md.
name: wuglab

x-wuglab: &wuglab
  build: .
  init: true

x-node: &node
  <<: *wuglab
  shm_size: 1gb
  environment:
    RAY_AUTH_TOKEN: &token ${RAY_AUTH_TOKEN:?Put a secret RAY_AUTH_TOKEN in .env}

services:
  postgres:
    image: postgres:15
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: wuglab
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?Put a secret POSTGRES_PASSWORD in .env}
    configs:
      - source: mlflow-database
        target: /docker-entrypoint-initdb.d/mlflow.sql
    volumes:
      - ledger:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=wuglab]
      interval: 5s
      retries: 30

  mlflow:
    <<: *wuglab
    restart: unless-stopped
    command:
      - mlflow
      - server
      - --host=0.0.0.0
      - --port=5000
      - --workers=1
      - --backend-store-uri=postgresql+psycopg://wuglab@postgres/mlflow
      - --artifacts-destination=/mlflow
      - --allowed-hosts=mlflow:5000,localhost:*,127.0.0.1:*
    environment:
      PGPASSWORD: *password
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
      MLFLOW_DISABLE_TELEMETRY: "true"
      DO_NOT_TRACK: "true"
      MLFLOW_MODEL_CATALOG_URI: ""
    ports:
      - 127.0.0.1:${MLFLOW_PORT:-5000}:5000 # MLflow has no login
    volumes:
      - artifacts:/mlflow
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:5000/health')"]
      interval: 5s
      retries: 30

  head:
    <<: *node
    restart: unless-stopped
    command: [wuglab, cluster, head, --ip=head, --cpus=0]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('head', 6379), 2)"]
      interval: 5s
      retries: 30

  worker:
    <<: *node
    restart: unless-stopped
    command: [wuglab, cluster, join, "head:6379", --wait=60, "--cpus=${WORKER_CPUS:-1}"]
    depends_on:
      head: { condition: service_healthy }

  cli:
    <<: *node
    profiles: [cli]
    entrypoint: [wuglab]
    command: [--help]
    user: ${WUGLAB_USER:-1000:1000}
    environment:
      RAY_ADDRESS: head:6379
      RAY_AUTH_TOKEN: *token
      WUGLAB_DATABASE_URL: postgresql://wuglab@postgres/wuglab
      PGPASSWORD: *password
      MLFLOW_TRACKING_URI: http://mlflow:5000
      WUGLAB_MLFLOW_LINK: http://127.0.0.1:${MLFLOW_PORT:-5000} # as the host's browser reaches it
    volumes:
      - ${WUGLAB_FOLDER:-.}:/data
    depends_on:
      postgres: { condition: service_healthy }
      mlflow: { condition: service_healthy }
      head: { condition: service_healthy }

configs:
  mlflow-database:
    content: CREATE DATABASE mlflow;

volumes:
  ledger:
  artifacts:
