# The gateway, its workers and the courier of Kubernetes jobs. Build from the repository's root.
FROM node:22-bookworm-slim AS build
WORKDIR /opt/sentinel
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# Bubblewrap, Python and the compilers serve RUNNER_MODE=sandbox, where tests run in this image.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      bubblewrap build-essential ca-certificates git openssh-client procps python3 python3-dev python3-pytest python3-venv tini \
 && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/sentinel
COPY --from=build /opt/sentinel/package.json ./
COPY --from=build /opt/sentinel/node_modules node_modules
COPY --from=build /opt/sentinel/dist dist
COPY --from=build /opt/sentinel/samples samples
RUN ln -s /opt/sentinel/dist/cli/main.js /usr/local/bin/sentinel && install -d -o 1000 -g 1000 /data
ENV SENTINEL_CACHE_DIR=/data/cache
USER 1000:1000
EXPOSE 8000
ENTRYPOINT ["tini", "--", "sentinel"]
CMD ["--help"]
