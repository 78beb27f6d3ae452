# shellcheck shell=bash disable=SC2034
# What ./dev needs, and how it gets it.

DEBIAN_RELEASE=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release 2>/dev/null || true)
# Where compilers and libraries come from: debian or conda-forge.
if [[ $DEBIAN_RELEASE == bookworm || $DEBIAN_RELEASE == trixie ]]; then
  : "${KGP_LIBRARIES:=debian}"
else
  : "${KGP_LIBRARIES:=conda-forge}"
fi
if [[ $KGP_LIBRARIES != debian && $KGP_LIBRARIES != conda-forge ]]; then
  echo "KGP_LIBRARIES is \"$KGP_LIBRARIES\", but must be debian or conda-forge" >&2
  exit 2
fi

LIBRARY_PACKAGES=(
  libabsl-dev libarchive-dev libcli11-dev libeigen3-dev libexpat1-dev libfast-float-dev libfmt-dev
  libgrpc++-dev libhwy-dev liblbfgs-dev libmicrohttpd-dev libonnx-dev libopenblas-pthread-dev
  libprotobuf-dev libspdlog-dev libsqlite3-dev libsqlitecpp-dev libssl-dev libutf8proc-dev
  libutfcpp-dev nlohmann-json3-dev prometheus-cpp-dev zlib1g-dev
)
TEST_LIBRARY_PACKAGES=(libbenchmark-dev libgmock-dev libgtest-dev)
BUILD_PACKAGES=(
  ccache cmake g++ ninja-build openssl pkg-config protobuf-compiler protobuf-compiler-grpc
  "${LIBRARY_PACKAGES[@]}" "${TEST_LIBRARY_PACKAGES[@]}"
)

# The wheel's build links libarchive and expat statically, for the reason in Dependencies.cmake.
WHEEL_LIBRARY_PACKAGES=(
  "${LIBRARY_PACKAGES[@]}" libbsd-dev libbz2-dev liblz4-dev liblzma-dev libzstd-dev nettle-dev
)

CROSS_PACKAGES=(g++-aarch64-linux-gnu mmdebstrap qemu-user)

PACKAGING_PACKAGES=(dpkg-dev file)

# The tests open a report, run an exported predictor, complete words in each shell, compare with
# LIBSVM, read the deployment's files, and run the manual's examples.
TEST_PACKAGES=(
  chromium curl fish libsvm-tools python3-numpy python3-pytest python3-yaml sqlite3 zsh
)

# For ./dev rehearse, which builds the image and runs it with no Docker engine.
REHEARSAL_PACKAGES=(bubblewrap buildah debootstrap dnsmasq-base git iproute2 systemd-container)

# g++ has no libFuzzer. llvm-19 puts names to the addresses in a report.
FUZZ_PACKAGES=(clang-19 libclang-rt-19-dev llvm-19)

PYTHON_BUILD_PACKAGES=(pip pybind11=3.1.0 python-build=1.6.1 scikit-build-core=1.1.1)
# Debian has no ruff, and its NumPy is too old to be a fair peer.
PYTHON_PACKAGES=(
  python=3.12 mypy=1.20.0 ruff=0.16.9 pytest=9.1.1
  numpy=2.5.4 onnxruntime=1.24.2 pandas=3.0.6 scikit-learn=1.9.1 tqdm=4.70.1
  polars=1.44.2 pyarrow-core=25.0.0
  auditwheel=6.6.0 patchelf wheel "${PYTHON_BUILD_PACKAGES[@]}"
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

# In place of all Debian's packages, on any other Linux. The sysroot is the oldest glibc that they
# run on.
CONDA_BUILD_PACKAGES=(
  ccache cmake gxx=16 ninja openssl pkg-config "sysroot_linux-$(uname -m | sed s/x86_//)=2.28"
  cli11=2 eigen=5 expat fast_float=8 fmt=12 libarchive libgrpc=1.82 libhwy=1.4 liblbfgs
  libmicrohttpd libonnx=1.22 libutf8proc nlohmann_json=3 'openblas=0.3.34=*pthreads*'
  prometheus-cpp=1.3 spdlog=1.17 sqlitecpp=3 utfcpp=4 zlib "${PARQUET_PACKAGES[@]}"
  benchmark gmock gtest
)
CONDA_TOOLS=$PWD/build/conda-forge/bin
CONDA_TEST_PACKAGES=(curl fish libsvm numpy pytest python=3.12 pyyaml sqlite zsh)
CONDA_TEST_TOOLS=$PWD/build/conda-forge-tests/bin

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
  if [[ $KGP_LIBRARIES != debian ]]; then
    echo "This command needs the packages of Debian 12 or 13. With conda-forge's, ./dev has" \
      "build, demo and test" >&2
    exit 1
  fi
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
    echo "Or build without root, from conda-forge: set KGP_LIBRARIES=conda-forge" >&2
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
  local folder=build/prometheus packages=(prometheus) package
  if [[ -x $folder/usr/bin/promtool ]] || type prometheus promtool &>/dev/null; then return; fi
  if [[ $DEBIAN_RELEASE != bookworm ]]; then packages+=(promtool); fi
  rm -rf "$folder" && mkdir -p "$folder"
  (
    cd "$folder" || exit
    apt-get download -qq "${packages[@]}" 2>/dev/null ||
      { as_root apt-get update -qq && apt-get download -qq "${packages[@]}"; }
    for package in *.deb; do dpkg-deb --extract "$package" .; done
  )
}

# install_from_conda_forge BIN_FOLDER PACKAGES...
install_from_conda_forge() {
  local prefix=${1%/bin} packages=("${@:2}")
  if [[ $(cat "$prefix/pins" 2>/dev/null) == "${packages[*]}"* ]]; then return; fi
  # In a user's shell, micromamba may be a function that runs this.
  local micromamba
  if ! micromamba=$(command -v micromamba || command -v "${MAMBA_EXE:-}"); then
    echo "Install micromamba, which gets these from conda-forge: ${packages[*]}" >&2
    exit 1
  fi
  rm -rf "$prefix"
  "$micromamba" create -y -q -p "$prefix" --override-channels -c conda-forge "${packages[@]}"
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
  # A package ships them beside its libraries, but they stay in micromamba's cache.
  local licenses=$PARQUET_PREFIX/licenses package
  if [[ -d $licenses ]]; then return; fi
  sed -n 's/^ *"extracted_package_dir": "\(.*\)",$/\1/p' "$PARQUET_PREFIX"/conda-meta/*.json |
    while read -r package; do
      install -D -m 644 "$package/info/about.json" -t "$licenses.new/${package##*/}"
      if [[ -d $package/info/licenses ]]; then
        cp -r --no-preserve=mode "$package/info/licenses/." "$licenses.new/${package##*/}"
      fi
    done
  # The compiler's runtime has its own in the prefix.
  cp -r "$PARQUET_PREFIX/share/licenses/." "$licenses.new"
  mv "$licenses.new" "$licenses"
}

# Also sets the variables by which CMake finds what it installed.
install_build_tools() {
  if [[ $KGP_LIBRARIES == debian ]]; then
    install_debian_packages "${BUILD_PACKAGES[@]}"
    return
  fi
  if [[ $CONDA_TOOLS == *[[:space:]]* ]]; then
    echo "conda-forge's compiler does not work in a path with a space. Move this folder" >&2
    exit 1
  fi
  install_from_conda_forge "$CONDA_TOOLS" "${CONDA_BUILD_PACKAGES[@]}"
  export PATH=$CONDA_TOOLS:$PATH CC=$CONDA_TOOLS/gcc CXX=$CONDA_TOOLS/g++
  export CMAKE_PREFIX_PATH=${CONDA_TOOLS%/bin}
}

install_test_tools() {
  if [[ $KGP_LIBRARIES == debian ]]; then
    install_debian_packages "${TEST_PACKAGES[@]}"
    unpack_prometheus
    return
  fi
  install_from_conda_forge "$CONDA_TEST_TOOLS" "${CONDA_TEST_PACKAGES[@]}"
  export PATH=$CONDA_TEST_TOOLS:$PATH
  leave_out_without chromium DocumentsTest.ABrowser
  leave_out_without prometheus Deploy.monitoring
  leave_out_without promtool Deploy.monitoring
}

# leave_out_without PROGRAM TESTS: for a program that conda-forge lacks, or has too old.
LEFT_OUT_TESTS='^$'
leave_out_without() {
  if command -v "$1" >/dev/null; then return; fi
  echo "$1 is not installed, so these tests are left out: $2*" >&2
  LEFT_OUT_TESTS+="|^$2"
}

# unpack_arm64_libraries ROOT: those of this machine's release of Debian, with nothing run.
unpack_arm64_libraries() {
  local root=$1 packages=(libc6-dev "${LIBRARY_PACKAGES[@]}" "${TEST_LIBRARY_PACKAGES[@]}") link
  # gRPC's file for CMake insists on its plugins.
  packages+=(protobuf-compiler-grpc)
  if [[ $(cat "$root/pins" 2>/dev/null) == "${packages[*]}" ]]; then return; fi
  rm -rf "$root" && mkdir -p "$root"
  mmdebstrap --quiet --variant=extract --architectures=arm64 --include="${packages[*]}" \
    "$DEBIAN_RELEASE" "$root"
  # Otherwise they would lead out of the root.
  find "$root" -lname '/*' | while read -r link; do
    ln -sfnr "$root$(readlink "$link")" "$link"
  done
  echo "${packages[*]}" >"$root/pins"
}

install_lint_tools() {
  install_debian_packages clang-format-19 clang-tidy-19 git shellcheck
  # shellcheck disable=SC2119
  install_python_tools
}
