# A lab on one server: `docker compose up` in this folder. See docs/deploy.md.
services:
  puzzled:
    image: puzzled
    build:
      context: ..
      dockerfile: docker/Dockerfile
    ports:
      - "50051:50051"
      - "8080:8080"
    # A variable without a value is taken from the shell, or from a file .env in this folder.
    environment:
      PUZZLED_TOKENS:
      PUZZLED_ALLOW_WRITES:
      PUZZLED_ALLOW_HOST:
      PUZZLED_ALLOW_ORIGIN:
      PUZZLED_TLS_CERT:
      PUZZLED_TLS_KEY:
      PUZZLED_MAX_TIME:
      PUZZLED_MAX_MEMORY:
    volumes:
      - puzzles:/var/lib/puzzled/puzzles
      - ./config:/etc/puzzled:ro
    # The server reads these limits, and sets its workers and its total memory by them.
    cpus: ${CPUS:-2}
    mem_limit: ${MEMORY:-4g}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  puzzles:
