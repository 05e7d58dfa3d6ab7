// Compiled and run by check-install.sh, in a project that has installed the packed Sentinel.
import { check, createClient, GatewayError, RunDocument, validated } from "sentinel-gate";
import settings from "sentinel-gate/schemas/settings.json" with { type: "json" };

const document: RunDocument = validated(RunDocument, await check({ dir: "../shop" }), "The run");
const verdict: "promote" | "hold" | "escalate" | undefined = document.decision?.decision;
if (verdict !== "escalate") throw new Error(`The library decided ${verdict}.`);
if (!settings.properties.smoke_set) throw new Error("The settings' schema lacks a key.");
const internal = "sentinel-gate/dist/config/package.js";
const outcome = await import(internal).catch((error) => error);
if (outcome.code !== "ERR_PACKAGE_PATH_NOT_EXPORTED") throw new Error("An internal module can be imported.");

// fetch has no such scheme, so nothing is sent.
const client = createClient({ url: "none://gateway", token: "token", retryMs: 0 });
// @ts-expect-error The types must be more than `any`.
const refusal = await client.runs({ decision: "maybe" }).catch((error) => error);
if (!(refusal instanceof GatewayError)) throw new Error("The client did not report the missing gateway.");
