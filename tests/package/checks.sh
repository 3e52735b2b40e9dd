# shellcheck shell=bash
# What the tests of the package and of FetchContent share.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect WHAT COMMAND... ends the script unless the command succeeds.
expect() {
  if "${@:2}"; then echo "ok      $1"; else echo "FAILED  $1" && exit 1; fi
}

# lacks PATTERN [FILE...] shows the matches, if there are any. Unlike `! grep`, it fails if a file is missing.
lacks() {
  local status=0
  grep -E -e "$@" || status=$?
  ((status == 1))
}

# check_program PROGRAM DATA_FOLDER runs the main jobs in an empty folder, with an empty environment.
check_program() (
  cd "$(mktemp -d -p "$work")"
  env -i "$1" run --rules "$2/xserver/rules.yaml" "$2/xserver/commits.jsonl.zst" --report run.html >alerts
  expect "run finds the README's alert" grep -q '2014-02-09T00:00:00Z.*firing.*logind.*systemd' alerts
  expect "the report has its charts and its alerts" grep -qz 'Chart\.js.*logind\|logind.*Chart\.js' run.html
  env -i "$1" bench --nodes 10 --pairs 100 --repeat 1 --json bench.json --report bench.html >/dev/null
  expect "bench writes its figures and its report" test -s bench.json -a -s bench.html
)

# check_example PROGRAM
check_example() {
  "$1" >"$work/example.out"
  expect "the example's alert fires" grep -q 'DiskTimeouts.*firing' "$work/example.out"
  expect "the example counts its bytes" grep -qx '[1-9][0-9]* bytes were sent' "$work/example.out"
}
