# The portal, on PostgreSQL and Elasticsearch. See docs/operators/deployment.md.
name: diglot

x-settings: &settings
  # Only the inside network reaches the database, which has no certificate.
  DIGLOT_DATABASE_URL: postgresql://diglot:${POSTGRES_PASSWORD:?set it in .env}@database:5432/diglot?sslmode=disable
  DIGLOT_SEARCH_URL: http://elastic:${ELASTIC_PASSWORD:?set it in .env}@search:9200

x-diglot: &diglot
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [inside, outside]
  depends_on:
    database: {condition: service_healthy}
    search: {condition: service_healthy}

x-indexer: &indexer
  <<: *diglot
  build: {context: ., target: indexer}
  environment: *settings
  volumes:
    - corpus:/data
    - models:/models
    - ${DIGLOT_TEXTS:-./texts}:/texts:ro

x-gpu: &gpu
  profiles: [gpu]
  build:
    context: .
    target: indexer
    args: {TORCH_INDEX: ""}
  deploy:
    resources:
      reservations:
        devices:
          - {driver: nvidia, count: 1, capabilities: [gpu]}

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # rotates

services:
  portal:
    <<: [*diglot, *service]
    build: {context: ., target: portal}
    environment:
      <<: *settings
      DIGLOT_WORKERS: ${DIGLOT_WORKERS:-2}
      DIGLOT_PROXIES: ${DIGLOT_PROXIES:-0}
      DIGLOT_UPLOAD_MB: ${DIGLOT_UPLOAD_MB:-500}
    ports:
      - ${DIGLOT_PUBLISH:-127.0.0.1:8000}:8000
    volumes:
      - corpus:/data

  # A job: docker compose run --rm indexer add /texts/pairs.tsv
  indexer:
    <<: *indexer
    profiles: [jobs]

  indexer-gpu:
    <<: [*gpu, *indexer]

  # Reads and aligns what editors upload, and links the pairs whose text they change.
  worker:
    <<: [*indexer, *service]
    command: [worker]

  worker-gpu:
    <<: [*gpu, *indexer, *service]
    profiles: [gpu-worker]
    command: [worker]

  database:
    <<: *service
    image: postgres:15.14-bookworm
    user: postgres
    shm_size: 256m
    environment:
      POSTGRES_USER: diglot
      POSTGRES_DB: diglot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    networks: [inside]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, diglot]
      interval: 10s
      start_period: 60s

  search:
    <<: *service
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.19
    user: "1000:0"
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false" # only the inside network reaches it
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set it in .env}
      ES_JAVA_OPTS: -Xms${SEARCH_HEAP:-2g} -Xmx${SEARCH_HEAP:-2g}
    networks: [inside]
    volumes:
      - search:/usr/share/elasticsearch/data
    healthcheck:
      test:
        - CMD-SHELL
        - >-
          curl --silent --fail --output /dev/null --user "elastic:$$ELASTIC_PASSWORD"
          "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
      interval: 10s
      start_period: 180s

networks:
  inside: {internal: true}
  outside: {}

volumes:
  corpus: {}
  database: {}
  models: {}
  search: {}
