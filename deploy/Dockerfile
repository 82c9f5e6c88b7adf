FROM rust:1-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /cairn
COPY . .
RUN cargo build --release --locked --package cairn

FROM debian:bookworm-slim
COPY --from=build /cairn/target/release/cairn /usr/local/bin/cairn
USER nobody
EXPOSE 3536/tcp 3536/udp
ENTRYPOINT ["cairn", "serve"]
