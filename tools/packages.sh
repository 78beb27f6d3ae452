# shellcheck shell=bash disable=SC2034
# What ./dev needs on Debian 12, and how it gets it.

BUILD_PACKAGES=(
  ccache cmake g++ ninja-build pkg-config
  libabsl-dev libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc
  libcli11-dev libcsv-dev libeigen3-dev libfast-float-dev libfmt-dev libhwy-dev libspdlog-dev
  liblbfgs-dev libopenblas-pthread-dev libsqlite3-dev libssl-dev libtbb-dev libutfcpp-dev
  libutf8proc-dev nlohmann-json3-dev zlib1g-dev
  libbenchmark-dev libgmock-dev libgtest-dev openssl
)

# The tests open a report, run an exported predictor, complete words in each shell, and compare
# with LIBSVM.
TEST_PACKAGES=(chromium fish libsvm-tools python3-numpy zsh)

# g++ has no libFuzzer. llvm-19 puts names to the addresses in a report.
FUZZ_PACKAGES=(clang-19 libclang-rt-19-dev llvm-19)

# Debian has no ruff, and its NumPy is too old to be a fair peer.
PYTHON_PACKAGES=(python=3.12 mypy=1.20.0 numpy=2.5.4 pandas=3.0.6 ruff=0.16.9)
PYTHON_TOOLS=$PWD/build/python/bin
# Only the benchmarks need these.
PEER_PACKAGES=(py-xgboost-cpu=2.1.4 scikit-learn=1.9.1 statsmodels=0.15.0)

install_debian_packages() {
  local missing=() package as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. kgp needs the like of: $*" >&2
    return
  fi
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# install_python_tools [MORE PACKAGES...]
# shellcheck disable=SC2120
install_python_tools() {
  local prefix=${PYTHON_TOOLS%/bin} packages=("${PYTHON_PACKAGES[@]}" "$@")
  if [[ $(cat "$prefix/pins" 2>/dev/null) == "${packages[*]}"* ]]; then return; fi
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, which gets these from conda-forge: ${packages[*]}" >&2
    exit 1
  fi
  rm -rf "$prefix"
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "${packages[@]}"
  echo "${packages[*]}" >"$prefix/pins"
}

install_lint_tools() {
  install_debian_packages clang-format-19 clang-tidy-19 git shellcheck
  # shellcheck disable=SC2119
  install_python_tools
}
