#!/usr/bin/env bash
# Installs Sentinel outside this checkout from a tarball, and gates a change with it. With --git it also installs the
# last commit from a git URL, which builds it again and takes minutes.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

(cd "$checkout" && npm pack --silent --ignore-scripts --pack-destination "$work" >/dev/null)
install=(npm install --loglevel=error --no-audit --no-fund --prefer-offline)
binaries=(packed/bin)
"${install[@]}" --global --prefix "$work/packed" "$work"/*.tgz
if [ "${1:-}" = --git ]; then
  binaries+=(cloned/node_modules/.bin)
  "${install[@]}" --prefix "$work/cloned" "git+file://$checkout#$(git -C "$checkout" rev-parse HEAD)"
fi

git init --quiet --initial-branch=main "$work/shop"
printf 'from flask import request\neval(request.args["x"])\n' >"$work/shop/app.py"
for binary in "${binaries[@]}"; do
  prefix=${binary%%/*}
  status=0
  SENTINEL_CACHE_DIR="$work/cache" "$work/$binary/sentinel" check "$work/shop" --report "html=$work/run.html" >"$work/report" 2>&1 || status=$?
  if [ "$status" != 3 ] || ! grep -q 'app.py:2' "$work/report"; then
    cat "$work/report"
    echo "The $prefix install exited $status where it should have escalated." >&2
    exit 1
  fi
  echo "The $prefix install gates a change."
done

mkdir -p "$work/user/node_modules"
ln -s "$work/packed/lib/node_modules/sentinel-gate" "$work/user/node_modules/"
cp "$checkout/scripts/check-library.mts" "$work/user/"
cd "$work/user"
node "$checkout/node_modules/typescript/bin/tsc" --strict --skipLibCheck --module nodenext --target es2023 check-library.mts
SENTINEL_CACHE_DIR="$work/cache" node --no-warnings check-library.mjs
echo "The packed install works as a library, with its types."
