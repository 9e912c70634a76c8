# An image that serves one game, built ahead. docs/install.md says how to use it.

FROM node:22-bookworm-slim AS node

FROM rust:1.96-slim-bookworm AS engine
COPY --from=node /usr/local/bin/ /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/ /usr/local/lib/node_modules/
WORKDIR /tandem
COPY package.json package-lock.json ./
COPY scripts scripts
RUN scripts/setup
# Only the engine's own files, so that a change to a game does not build it again.
COPY CMakeLists.txt LICENSE README.md tsconfig.json ./
COPY cmake cmake
COPY docs docs
COPY include include
COPY page page
COPY plugins plugins
COPY sdk sdk
COPY src src
COPY templates templates
COPY tools tools
COPY wit wit
RUN cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release \
    && cmake --build build --target package \
    && cp build/packages/tandem_*.deb /tandem.deb

FROM engine AS game
RUN apt-get update && apt-get install --yes --no-install-recommends /tandem.deb
ARG GAME=examples/street
COPY ${GAME} /game
RUN tandem build --game /game \
    && chmod -R a+rX /game \
    && ln -s /data/saves.db /game/saves.db \
    && rm -r /game/dist /game/.tandem/objects

FROM debian:bookworm-slim
# What it removes is only for building games and mods.
RUN --mount=from=engine,source=/tandem.deb,target=/tandem.deb \
    apt-get update \
    && apt-get install --yes --no-install-recommends /tandem.deb ca-certificates \
    && apt-get clean \
    && install -d -o 10001 -g 10001 /data \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home tandem \
    && rm -r /var/lib/apt/lists/* /usr/lib/libtandem.a /usr/lib/libtandem_client.a \
        /usr/lib/tandem/lib/wasm/libtandem_rapier.a /usr/lib/tandem/lib/mods/wasm-component-ld
COPY --from=game /game /game
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["tandem", "serve", "--game", "/game", "--host", "0.0.0.0"]
