#!/usr/bin/env bash
# Builds the image `puzzled` with Docker, or where no engine runs with buildah, and checks it.
#
#   image.sh [build|check]   one of the two steps; by default both
#
#   IMAGE         the name to give it
#   BASE          the base image; buildah's default is one made here from this system's mirror
#   IMAGE_CCACHE  a ccache folder for buildah's build to share
#   PUZZLE        the client that the check uses; by default build/bin/puzzle
set -euo pipefail
cd "$(dirname "$0")/.."
image=${IMAGE:-puzzled}
scratch=$(mktemp -d)
container=""
server=""

fail() {
  echo "image.sh: $*" >&2
  exit 1
}

if docker info >/dev/null 2>&1; then
  engine=docker
elif command -v buildah >/dev/null; then
  engine=buildah
  [[ $EUID == 0 ]] || fail "no Docker engine answers, and buildah needs root for this"
  export STORAGE_DRIVER=vfs BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
else
  fail "install Docker, or buildah and debootstrap"
fi

clean_up() {
  if [[ -n $server ]]; then kill "$server" 2>/dev/null || true; fi
  if [[ -n $container && $engine == docker ]]; then docker rm -fv "$container" >/dev/null; fi
  if [[ -n $container && $engine == buildah ]]; then buildah rm "$container" >/dev/null; fi
  rm -rf --one-file-system "$scratch"
}
trap clean_up EXIT

# Needs no container registry, only the Debian mirror that apt uses here.
make_base() {
  local mirror
  # shellcheck disable=SC2016  # apt expands $(REPO_URI), not the shell.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  debootstrap --variant=minbase bookworm "$scratch/base" ${mirror:+"$mirror"} >"$scratch/log" 2>&1 ||
    fail "debootstrap failed: $(tail "$scratch/log")"
  rm -rf "$scratch"/base/var/cache/apt/archives/*.deb "$scratch"/base/var/lib/apt/lists/*
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$scratch/base" /
  buildah commit --quiet --rm "$container" "$1" >/dev/null
  container=""
}

build() {
  local options=(--file docker/Dockerfile --tag "$image") registry certificates
  # The build reaches npm's registry with this machine's mirror and certificates.
  if registry=$(npm config get registry 2>/dev/null); then
    options+=(--build-arg "NPM_REGISTRY=$registry")
  fi
  certificates=$(awk 1 /usr/local/share/ca-certificates/*.crt 2>/dev/null || true)
  options+=(--build-arg "EXTRA_CERTIFICATES=$certificates")

  if [[ $engine == docker ]]; then
    docker build "${options[@]}" ${BASE:+--build-arg "BASE=$BASE"} .
    return
  fi
  local base=${BASE:-localhost/puzzled-base:bookworm}
  [[ -n ${BASE:-} ]] || buildah inspect --type image "$base" >/dev/null 2>&1 || make_base "$base"
  if [[ -n ${IMAGE_CCACHE:-} ]]; then options+=(--volume "$(realpath "$IMAGE_CCACHE"):/ccache"); fi
  buildah bud --pull-never "${options[@]}" --build-arg "BASE=$base" .
}

# Each `start` makes a new container, so only the volume carries anything over. They set `address`
# and `uid`, and each `stop` sends SIGTERM and returns the server's exit status.
start_docker() {
  container=$(docker run --detach --read-only --cap-drop ALL --publish 127.0.0.1::50051 \
    --volume "$scratch/puzzles:/var/lib/puzzled/puzzles" "$image" --allow-writes)
  await docker exec "$container" healthcheck.sh
  address=$(docker port "$container" 50051)
  uid=$(docker exec "$container" id -u)
}

stop_docker() {
  docker stop "$container" >/dev/null
  local status
  status=$(docker wait "$container")
  docker rm "$container" >/dev/null
  container=""
  return "$status"
}

# buildah's container shares this machine's network and processes, so it listens on loopback.
start_buildah() {
  container=$(buildah from --pull-never "$image")
  buildah run --cap-drop ALL --volume "$scratch/puzzles:/var/lib/puzzled/puzzles" "$container" -- \
    sh -c 'echo "pid=$$"; exec entrypoint.sh "$@"' - \
    --allow-writes --listen 127.0.0.1:0 --http 127.0.0.1:0 >"$scratch/log" 2>&1 &
  await grep -q 'grpc=' "$scratch/log"
  server=$(said pid)
  address=$(said grpc)
  uid=$(awk '/^Uid:/ {print $2}' "/proc/$server/status")
  buildah run --env "PUZZLED_HTTP=$(said http)" "$container" -- healthcheck.sh ||
    fail "the health check fails"
}

stop_buildah() {
  kill -TERM "$server"
  server=""
  wait $! || return
  buildah rm "$container" >/dev/null
  container=""
  rm "$scratch/log"
}

said() { grep -om1 "\b$1=[0-9.:]*" "$scratch/log" | cut -d= -f2; }

await() {
  for _ in {1..240}; do
    if "$@" 2>/dev/null; then return; fi
    sleep 0.5
  done
  if [[ $engine == docker ]]; then docker logs "$container" >"$scratch/log" 2>&1; fi
  fail "the server did not start: $(cat "$scratch/log")"
}

# Prints the client's answer. The client is this machine's if there is one, or else the image's.
ask() {
  if [[ -x $client ]]; then
    "$client" "$@" --server "$address"
  else
    docker exec --interactive "$container" puzzle "$@" --server 127.0.0.1:50051
  fi
}

expect_eleven_crossings() {
  local answer
  answer=$(ask solve "$@" --json) || fail "could not solve $*"
  grep -Eq '"solution": ?\{"cost": ?11[,.]' <<<"$answer" || fail "wrong answer for $*: $answer"
}

check() {
  client=${PUZZLE:-build/bin/puzzle}
  [[ -x $client || $engine == docker ]] || fail "the check needs the client $client; build it first"
  # The image's user has no account on this machine, and must be able to write to the folder.
  chmod a+x "$scratch"
  install -d -m 777 "$scratch/puzzles"

  "start_$engine"
  [[ $uid != 0 ]] || fail "the server runs as root"
  expect_eleven_crossings missionaries
  expect_eleven_crossings missionaries --engine native
  ask put kept - <server/puzzles/missionaries.puzzle >/dev/null
  "stop_$engine" || fail "the server did not stop cleanly on SIGTERM"

  "start_$engine"
  expect_eleven_crossings kept
  "stop_$engine" || fail "the server did not stop cleanly on SIGTERM"
  echo "The image $image solves the missionaries as user $uid, and keeps a puzzle over a restart."
}

case ${1:-both} in
  build) build ;;
  check) check ;;
  both)
    build
    check
    ;;
  *) fail "usage: image.sh [build|check]" ;;
esac
