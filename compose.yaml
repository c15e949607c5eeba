# Put POSTGRES_PASSWORD=... in a file named .env, then run `docker compose up --build`.
# The log shows the one-time code for the owner's account.
services:
  slipway:
    build: .
    restart: unless-stopped
    init: true
    ports:
      # Others reach it through a proxy that ends TLS. Set SLIPWAY_URL to that proxy's address.
      - "127.0.0.1:3000:3000"
    environment:
      DATABASE_URL: postgresql://slipway@database:5432/slipway
      # Apart from the URL, so that any character will do.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      SLIPWAY_ALLOWED_HOSTS: ${SLIPWAY_ALLOWED_HOSTS:-localhost}
      SLIPWAY_URL:
      SLIPWAY_SECRET:
      SLIPWAY_RATE_LIMIT:
      SLIPWAY_LOG:
      SLIPWAY_WEBHOOK_ALLOW:
      SLIPWAY_OIDC_ISSUER:
      SLIPWAY_OIDC_CLIENT_ID:
      SLIPWAY_OIDC_CLIENT_SECRET:
      SLIPWAY_OIDC_NAME:
      SLIPWAY_OIDC_SCOPES:
      SLIPWAY_PASSWORDS:
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: slipway
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start briefly answers on its socket alone.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=slipway"]
      interval: 5s
      retries: 20

volumes:
  database:
