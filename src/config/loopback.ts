const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Whether `url` is on this machine, which SENTINEL_OFFLINE still allows. */
export function isLoopback(url: string): boolean {
  return LOOPBACK.test(new URL(url).hostname);
}
