# shellcheck shell=bash disable=SC2034
# What ./dev needs on Debian 12, and how it gets it.

BUILD_PACKAGES=(
  ccache cmake g++ ninja-build pkg-config
  libabsl-dev libarchive-dev libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc
  libcli11-dev libcsv-dev libeigen3-dev libfast-float-dev libfmt-dev libhwy-dev libspdlog-dev
  liblbfgs-dev libopenblas-pthread-dev libsqlite3-dev libsqlitecpp-dev libssl-dev libutfcpp-dev
  libmicrohttpd-dev libonnx-dev libutf8proc-dev nlohmann-json3-dev prometheus-cpp-dev zlib1g-dev
  libexpat1-dev
  libbenchmark-dev libgmock-dev libgtest-dev openssl
)

PACKAGING_PACKAGES=(dpkg-dev file)

# The tests open a report, run an exported predictor, complete words in each shell, compare with
# LIBSVM, and read the deployment's files.
TEST_PACKAGES=(chromium fish libsvm-tools python3-numpy python3-pytest python3-yaml sqlite3 zsh)

# For ./dev rehearse, which builds the image and runs it with no Docker engine.
REHEARSAL_PACKAGES=(bubblewrap buildah debootstrap dnsmasq-base git iproute2 systemd-container)

# g++ has no libFuzzer. llvm-19 puts names to the addresses in a report.
FUZZ_PACKAGES=(clang-19 libclang-rt-19-dev llvm-19)

# Debian has no ruff, and its NumPy is too old to be a fair peer.
PYTHON_PACKAGES=(
  python=3.12 mypy=1.20.0 ruff=0.16.9 pytest=9.1.1
  numpy=2.5.4 onnxruntime=1.24.2 pandas=3.0.6 scikit-learn=1.9.1 tqdm=4.70.1
  polars=1.44.2 pyarrow-core=25.0.0
  pip pybind11=3.1.0 python-build=1.6.1 scikit-build-core=1.1.1
)
PYTHON_TOOLS=$PWD/build/python/bin
# Only the benchmarks need these.
PEER_PACKAGES=(
  catboost=1.2.10 deap=1.4.3 gplearn=0.4.3 interpret-core=0.7.7 py-xgboost-cpu=2.1.4
  statsmodels=0.15.0
)

# Debian has no reader of Parquet. cmake/Parquet.cmake looks in this folder.
PARQUET_PACKAGES=(libparquet=25.0.0 'libarrow=25.0.0=*cpu')
PARQUET_PREFIX=$PWD/build/parquet

DEPLOYMENT_PACKAGES=(docker-compose=5.5.1 kubernetes-client=1.34.3 nodejs=22)
DEPLOYMENT_TOOLS=$PWD/build/deployment/bin
# A control plane with no nodes. Only the rehearsal needs it.
KUBERNETES_PACKAGES=(etcd=3.4.16 kubernetes-server=1.34.3)
# The nearest release to the Grafana of docker-compose.yml.
NPM_PACKAGES=(@grafana/schema@13.2.3 typescript@5.9.3)
GRAFANA_TYPES=$PWD/build/grafana-types

# as_root COMMAND...
as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    return 1
  fi
}

install_debian_packages() {
  local missing=() package
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. kgp needs the like of: $*" >&2
    return
  fi
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_packaging_tools() {
  install_debian_packages "${BUILD_PACKAGES[@]}" "${PACKAGING_PACKAGES[@]}"
}

# Installing Debian's package would start a Prometheus on every interface, and on the port that
# Compose needs. So it is only unpacked, and the tests look for it there.
unpack_prometheus() {
  local folder=build/prometheus
  if [[ -x $folder/usr/bin/promtool ]] || command -v promtool >/dev/null; then return; fi
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is unpacked. The tests need prometheus and promtool" >&2
    return
  fi
  rm -rf "$folder" && mkdir -p "$folder"
  (
    cd "$folder" || exit
    apt-get download -qq prometheus 2>/dev/null ||
      { as_root apt-get update -qq && apt-get download -qq prometheus; }
    dpkg-deb --extract prometheus_*.deb .
  )
}

# install_from_conda_forge BIN_FOLDER PACKAGES...
install_from_conda_forge() {
  local prefix=${1%/bin} packages=("${@:2}")
  if [[ $(cat "$prefix/pins" 2>/dev/null) == "${packages[*]}"* ]]; then return; fi
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, which gets these from conda-forge: ${packages[*]}" >&2
    exit 1
  fi
  rm -rf "$prefix"
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "${packages[@]}"
  echo "${packages[*]}" >"$prefix/pins"
}

# install_deployment_tools [MORE PACKAGES...]
# shellcheck disable=SC2120
install_deployment_tools() {
  install_from_conda_forge "$DEPLOYMENT_TOOLS" "${DEPLOYMENT_PACKAGES[@]}" "$@"
  if [[ $(cat "$GRAFANA_TYPES/pins" 2>/dev/null) == "${NPM_PACKAGES[*]}" ]]; then return; fi
  PATH=$DEPLOYMENT_TOOLS:$PATH npm install --prefix "$GRAFANA_TYPES" --loglevel error --no-audit \
    --no-fund --ignore-scripts "${NPM_PACKAGES[@]}" >/dev/null
  echo "${NPM_PACKAGES[*]}" >"$GRAFANA_TYPES/pins"
}

# install_python_tools [MORE PACKAGES...]
# shellcheck disable=SC2120
install_python_tools() {
  install_from_conda_forge "$PYTHON_TOOLS" "${PYTHON_PACKAGES[@]}" "$@"
}

install_parquet_libraries() {
  install_from_conda_forge "$PARQUET_PREFIX/bin" "${PARQUET_PACKAGES[@]}"
}

install_lint_tools() {
  install_debian_packages clang-format-19 clang-tidy-19 git shellcheck
  # shellcheck disable=SC2119
  install_python_tools
}
