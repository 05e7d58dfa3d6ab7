import { extname } from "node:path/posix";
import { grammarOf } from "../../../languages/names.ts";
import type { ScanResult } from "../scanner.ts";
import { type LargeFile, MAX_SCAN_BYTES } from "./scan.ts";

/** Media, archives, models and programs: what Git LFS is mostly for, and where no scan for text would find a key. */
const BINARY = new Set(
  [
    "png jpg jpeg gif webp avif heic bmp ico icns tif tiff tga exr hdr dds psd ai xcf sketch fig pdf",
    "mp3 wav ogg flac aac m4a opus aif aiff mp4 m4v mov avi mkv webm wmv ttf otf woff woff2 eot",
    "fbx blend glb stl uasset umap unitypackage doc docx xls xlsx ppt pptx odt",
    "zip gz tgz bz2 xz zst 7z rar tar jar war aar whl apk ipa deb rpm dmg iso msi exe dll so dylib a lib wasm bin",
    "pt pth ckpt safetensors onnx gguf h5 hdf5 pb tflite pkl joblib npy npz parquet arrow feather",
  ].flatMap((row) => row.split(" ").map((name) => `.${name}`)),
);

/** What could not be checked of a file that Git LFS keeps. */
export function gapOfLargeFile(path: string, { size, isRead }: LargeFile): Pick<ScanResult, "unchecked" | "limited"> {
  const note = (reason: string): ScanResult["limited"] => [{ path, reason: `kept in Git LFS, ${reason}` }];
  if (isRead) return { unchecked: grammarOf(path) ? note("where the code rules do not read") : [], limited: [] };
  const notes = note(
    size > MAX_SCAN_BYTES
      ? `and larger than the secret scan's limit of ${MAX_SCAN_BYTES / 1024 ** 2} MiB`
      : "and its content could not be had (in a clone, run `git lfs fetch`)",
  );
  return BINARY.has(extname(path).toLowerCase())
    ? { unchecked: [], limited: notes }
    : { unchecked: notes, limited: [] };
}
