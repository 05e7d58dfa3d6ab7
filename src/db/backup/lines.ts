/** The whole lines of a UTF-8 stream. `readline` would also break them at U+2028, which JSON leaves as it is. */
export async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let begun = "";
  for await (const chunk of chunks) {
    const [first, ...rest] = decoder.decode(chunk, { stream: true }).split("\n");
    begun += first;
    for (const next of rest) {
      yield begun;
      begun = next;
    }
  }
}
