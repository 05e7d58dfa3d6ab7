#!/usr/bin/env bash
# Installs the runtime for local embeddings in FOLDER/node_modules, and downloads a model to FOLDER/models.
# Sentinel finds them with NODE_PATH=FOLDER/node_modules and SENTINEL_CACHE_DIR=FOLDER.
set -euo pipefail
mkdir -p "${1:?Give a folder.}" && cd "$1"
# The runtime's install script only adds GPU support.
[ -d node_modules/@huggingface/transformers ] ||
  npm install --silent --no-audit --ignore-scripts --prefix . @huggingface/transformers@4.3.2
node --eval '
  const { env, pipeline } = require("@huggingface/transformers");
  env.cacheDir = "models";
  pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2", { dtype: "q8" });
'
