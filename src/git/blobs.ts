import type { Repository } from "./repository.ts";

export interface BlobRef {
  blob: string;
  size: number;
}

const BATCH_BYTES = 8 * 1024 * 1024;

/** Bytes that are not UTF-8 become U+FFFD, so that a Latin-1 file is still scanned; a BOM is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

function* batches<Ref extends BlobRef>(refs: Iterable<Ref>): Generator<Ref[]> {
  let batch: Ref[] = [];
  let bytes = 0;
  for (const ref of refs) {
    if (batch.length > 0 && bytes + ref.size > BATCH_BYTES) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(ref);
    bytes += ref.size;
  }
  if (batch.length > 0) yield batch;
}

/** Yields each blob's bytes in order, holding one batch in memory at a time. */
export async function* readBlobs<Ref extends BlobRef>(
  repo: Pick<Repository, "objects">,
  refs: Iterable<Ref>,
): AsyncGenerator<[Ref, Buffer]> {
  for (const batch of batches(refs)) {
    const objects = await Promise.all(batch.map(({ blob }) => repo.objects.contents(blob)));
    for (const [at, { type, bytes }] of objects.entries()) {
      const ref = batch[at] as Ref;
      if (type !== "blob") throw new Error(`The repository lacks the object ${ref.blob}.`);
      yield [ref, bytes];
    }
  }
}
