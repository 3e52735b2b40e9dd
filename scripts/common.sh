# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the root of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck disable=SC2034  # used by the scripts that source this one
build_dir=${BUILD_DIR:-build}
venv=$PWD/build/venv
PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

heading() { printf '\n== %s\n' "$*" >&2; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

any_installed() {
  local states
  states=$(dpkg-query --show --showformat=' ${db:Status-Status}' "$@" 2>/dev/null) || true
  [[ $states == *" installed"* ]]
}

# install_packages NEED... installs those that are missing. A NEED is "a", or "a | b" for either.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so install the equivalents of these yourself: $*" >&2
    return
  fi
  local need choices missing=()
  for need in "$@"; do
    read -ra choices <<<"${need//|/ }"
    any_installed "${choices[@]}" || missing+=("$need")
  done
  ((${#missing[@]} > 0)) || return 0
  heading "Installing ${missing[*]}"
  # One unreachable source should not stop us if the others have what is needed.
  as_root apt-get update -qq >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get satisfy -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_build_packages() {
  local packages
  mapfile -t packages <<<"$(grep '^[^#]' scripts/packages.txt)"
  install_packages "${packages[@]}"
}

# pip_install ARGUMENT... installs into the project's own Python environment.
pip_install() {
  if [[ ! -x $venv/bin/pip ]]; then
    install_packages python3-venv
    python3 -m venv "$venv"
  fi
  "$venv/bin/pip" install --quiet --disable-pip-version-check "$@" >&2
}

# The tests also run the CUDA source on the host, which needs NVIDIA's CCCL headers. The CUDA Toolkit has
# them; without it, they come from NVIDIA's Python package, and cccl_options tells CMake where they are.
find_cccl() {
  cccl_options=()
  if command -v nvcc >/dev/null; then return; fi
  local cccl=$PWD/build/cccl
  [[ -d $cccl ]] || pip_install --no-deps --target "$cccl" nvidia-cuda-cccl==13.0.85 || true
  if [[ -d $cccl ]]; then
    cccl_options+=("-DCBMON_CCCL_INCLUDE=$cccl/nvidia/cu13/include/cccl")
  else
    echo "warning: there are no CCCL headers, so the CUDA source will not be tested" >&2
  fi
}

# run_tests BUILD_FOLDER
run_tests() { ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error; }

# One job a core, as far as 2 GiB of memory for each allows.
build_jobs() {
  awk -v cores="$(nproc)" '/^MemTotal/ { n = int($2 / 2000000); print (n < 1 ? 1 : n < cores ? n : cores) }' /proc/meminfo
}
