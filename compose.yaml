# The gateway on MariaDB, Redis and OpenSearch. See "Docker" in docs/operations.md.
name: shelfgate

services:
  gateway:
    build: .
    init: true
    restart: unless-stopped
    # Open requests get 20 seconds to finish, and running jobs a few more.
    stop_grace_period: 30s
    ports: ['127.0.0.1:4000:4000']
    env_file: .env
    environment:
      HOST: 0.0.0.0
      PORT: 4000
      DATA_DIR: /data
      DATABASE_URL: mysql://shelfgate:${DATABASE_PASSWORD:?set it in .env}@database/shelfgate
      REDIS_URL: redis://redis
      OPENSEARCH_URL: http://opensearch:9200
      JWT_SECRET: ${JWT_SECRET:?set it in .env}
    networks: [default, private]
    depends_on:
      database: { condition: service_healthy }
      redis: { condition: service_started }
      opensearch: { condition: service_started }

  database:
    image: mariadb:10.11
    restart: unless-stopped
    command: [--innodb-buffer-pool-size=512M]
    environment:
      MARIADB_DATABASE: shelfgate
      MARIADB_USER: shelfgate
      MARIADB_PASSWORD: ${DATABASE_PASSWORD}
      MARIADB_RANDOM_ROOT_PASSWORD: 'yes'
    healthcheck:
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]
      interval: 5s
      start_period: 60s
    networks: [private]
    volumes: ['database:/var/lib/mysql']

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, '', --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    networks: [private]

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: 'true'
      DISABLE_SECURITY_PLUGIN: 'true'
      OPENSEARCH_JAVA_OPTS: -Xms512m -Xmx512m
    networks: [private]
    volumes: ['opensearch:/usr/share/opensearch/data']

networks:
  # Redis and OpenSearch ask for no password here, so only the gateway may reach them.
  private: { internal: true }

volumes:
  database:
  opensearch:
