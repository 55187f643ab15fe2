# Snowball Lab with PostgreSQL. Put the settings in .env, then: docker compose up --build. See docs/hosting.md.
services:
  app:
    build: .
    restart: unless-stopped
    env_file: .env
    environment:
      SNOWLAB_DATABASE_URL: postgresql://snowlab@database/snowlab
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    ports:
      - "127.0.0.1:8501:8501" # for an HTTPS proxy on this host
    volumes:
      - files:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: snowlab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "snowlab"]
      interval: 3s
      retries: 20

volumes:
  files:
  database:
