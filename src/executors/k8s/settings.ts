import { InputError } from "../../contracts/common/errors.ts";
import type { Job } from "../executor.ts";
import { readQueueSeconds } from "../remote/remote-job.ts";

export interface KubernetesSettings {
  namespace: string;
  /** The image that the worker itself runs in. */
  courierImage: string;
  /** The size of a pod's files and output, as a Kubernetes quantity. */
  disk: string;
  runtimeClass?: string;
  queueSeconds: number;
  /** The folders of the worker's below which jobs' folders lie. */
  roots: string[];
  imageFor(job: Pick<Job, "image" | "toolchain">): string | undefined;
}

export function readKubernetesSettings(env: NodeJS.ProcessEnv, roots: string[]): KubernetesSettings {
  const read = (name: string): string | undefined => env[name]?.trim() || undefined;
  const [courierImage, disk = "10Gi"] = [read("RUNNER_K8S_COURIER_IMAGE"), read("RUNNER_K8S_DISK")];
  if (!courierImage) {
    throw new InputError("RUNNER_MODE=k8s needs RUNNER_K8S_COURIER_IMAGE, the image that this worker runs in.");
  }
  if (!/^[1-9]\d*[MGT]i?$/.test(disk)) throw new InputError(`RUNNER_K8S_DISK must be a size like 10Gi, not "${disk}".`);
  return {
    namespace: read("RUNNER_K8S_NAMESPACE") ?? "sentinel-runners",
    courierImage,
    disk,
    runtimeClass: read("RUNNER_K8S_RUNTIME_CLASS"),
    queueSeconds: readQueueSeconds(env),
    roots,
    imageFor: ({ image, toolchain }) =>
      image ?? read(`RUNNER_K8S_IMAGE_${toolchain?.toUpperCase()}`) ?? read("RUNNER_K8S_IMAGE"),
  };
}
