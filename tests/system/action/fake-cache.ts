import { loopback } from "../../support/loopback.ts";

/** The Actions cache service: a key matches exactly or as a prefix, and an entry counts once it is finalised. */
export async function fakeCache() {
  const uploads = new Map<string, Buffer>();
  const keys: string[] = [];
  const server = await loopback(({ method, url, headers, raw, json }) => {
    const name = url.pathname.split("/").at(-1)!;
    const blobUrl = (key: string) => `${url.origin}/blobs/${key}`;
    if (method === "GET") return { body: uploads.get(name) };
    if (method === "PUT") {
      uploads.set(name, raw);
      return { status: headers["x-ms-blob-type"] === "BlockBlob" ? 201 : 400 };
    }
    if (headers.authorization !== "Bearer runtime-token") return { status: 401 };
    if (name === "CreateCacheEntry")
      return { body: { ok: !keys.includes(json.key), signed_upload_url: blobUrl(json.key) } };
    if (name === "FinalizeCacheEntryUpload") {
      const ok = uploads.get(json.key)?.length === Number(json.size_bytes);
      if (ok) keys.unshift(json.key);
      return { body: { ok } };
    }
    const wanted: string[] = [json.key, ...json.restore_keys];
    if (wanted.length > 10) return { status: 400 };
    const [key] = wanted.flatMap((prefix) => keys.filter((each) => each.startsWith(prefix)));
    return { body: key ? { ok: true, matched_key: key, signed_download_url: blobUrl(key) } : {} };
  });
  return { ...server, keys, env: { ACTIONS_RESULTS_URL: `${server.url}/`, ACTIONS_RUNTIME_TOKEN: "runtime-token" } };
}
