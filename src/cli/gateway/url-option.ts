import { Option } from "commander";

/** For the commands that work only through a running gateway. */
export function gatewayOption(): Option {
  return new Option("--url <url>", "the gateway, asked as the holder of SENTINEL_TOKEN").env("SENTINEL_URL");
}
