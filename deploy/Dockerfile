# From the checkout's top folder:
# docker build --file deploy/Dockerfile --tag kgp .
# Without buildx, Compose uses the classic builder. So nothing here may need BuildKit.
ARG BASE=debian:12.15-slim
# It gets Arrow from conda-forge, since Debian has no reader of Parquet.
ARG MICROMAMBA=mambaorg/micromamba:2.3.2

FROM ${MICROMAMBA} AS micromamba

FROM ${BASE} AS build
WORKDIR /src
# The compilers have a layer of their own, which a change to the code leaves cached.
COPY tools/packages.sh tools/
RUN bash -ec 'source tools/packages.sh; install_packaging_tools'
COPY --from=micromamba /bin/micromamba /usr/local/bin/
RUN bash -ec 'source tools/packages.sh; install_debian_packages ca-certificates; install_parquet_libraries'
COPY . .
# The rehearsal mounts a compiler cache there.
RUN CCACHE_DIR=/ccache bash dev package

FROM ${BASE} AS runtime
# Compose and Kubernetes name this number. It is made first, so the package does not pick another.
RUN groupadd --gid 10001 kgp \
 && useradd --uid 10001 --gid kgp --no-create-home --shell /usr/sbin/nologin kgp
COPY --from=build /src/build/package/kgp_*.deb /tmp/kgp.deb
# wget is for the health checks.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/kgp.deb wget \
 && rm -rf /tmp/kgp.deb /var/lib/apt/lists/* /var/cache/apt/*
COPY deploy/compose-client.sh /usr/local/bin/compose-client
RUN chmod 755 /usr/local/bin/compose-client
# A new named volume takes its owner and mode from the folder that it is mounted on.
RUN install -d -o kgp -g kgp -m 0750 /var/lib/kgp/state /var/lib/kgp/client /var/lib/kgp/worker \
 && mkdir /work
USER 10001:10001
CMD ["kgp-client", "--help"]
