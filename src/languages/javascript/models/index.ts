import { argumentIs, namesWeakHash, option } from "../../../analysis/conditions.ts";
import { checksOn } from "../../../analysis/engine/guards.ts";
import type { Behaviour, CallSite, LanguageModel } from "../../../analysis/engine/model.ts";
import { negate, numberFrom } from "../../../analysis/engine/operators.ts";
import { cleared, hazards, INPUT, partOf } from "../../../analysis/engine/taint.ts";
import { anyElement, HARMLESS, shapeOf, taintsOfAll, UNKNOWN, type Value } from "../../../analysis/engine/values.ts";
import { registersRoute, scriptReturnsTo, scriptSeeds } from "./handlers.ts";
import { INJECTION_RULES } from "./injection-rules.ts";
import { routeChecks, SCHEMA_BEHAVIOURS } from "./schemas.ts";
import { SETTING_RULES } from "./setting-rules.ts";
import { PEER, SOCKET_BEHAVIOURS } from "./sockets.ts";
import { WEB_RULES } from "./web-rules.ts";

function contentType(site: CallSite): string {
  const named = /^content-type$/i.test(shapeOf(site.args[0]))
    ? site.args[1]
    : (option(site, "Content-Type") ?? option(site, "content-type"));
  return /\.(type|contentType)$/.test(site.name) ? shapeOf(site.args[0]) : named ? shapeOf(named) : "";
}

const isNumber = ({ args: [value] }: CallSite): Value => ({
  ...HARMLESS,
  ifTrue: checksOn(value, INPUT) ?? value?.ifTrue,
});

function fromEntries({ args: [entries = UNKNOWN] }: CallSite): Value {
  const [keys, element] = anyElement(entries)?.items ?? [];
  return element ? { fields: new Map(), keys, element } : { taints: taintsOfAll([entries]) };
}

/** Bytes cannot be a query's operator, whatever they were made from. */
function asBytes({ args }: CallSite): Value {
  return { taints: cleared(taintsOfAll(args), hazards("nosql")), shape: shapeOf(args[0]) };
}

function picked({ args: [object = UNKNOWN, ...rest] }: CallSite): Value {
  const names = rest.flatMap((each) => each.items ?? each).map(shapeOf);
  return { fields: new Map(names.map((name) => [name, { taints: partOf(taintsOfAll([object]), name) }])) };
}

const SETS_TYPE = "{response,reply}.{type,contentType,set,header,setHeader,writeHead}";
const BEHAVIOURS: [string, Behaviour][] = [
  ["*.{get,post,put,patch,delete,all,use,route}", { registers: true, when: registersRoute }],
  ["{http,https}.createServer", { registers: true }],
  ...SOCKET_BEHAVIOURS,
  ["process.exit next/navigation.notFound context.throw", { exits: true }],

  [
    "{parseInt,parseFloat,Boolean,BigInt,Date} Number.{parseInt,parseFloat} Math.{floor,ceil,round,trunc,abs,min,max}",
    { clears: "all" },
  ],
  // Unlike parseInt, Number takes only text that is a number from end to end.
  ["Number", { result: ({ args }) => ({ ...numberFrom(args), ifTrue: checksOn(args[0], INPUT) }) }],
  ["Number.{isInteger,isSafeInteger,isFinite}", { result: isNumber }],
  ["isNaN Number.isNaN", { result: (site) => negate(isNumber(site)) }],
  [
    "net.{isIP,isIPv4,isIPv6} uuid.validate validator.{isInt,isNumeric,isUUID,isAlphanumeric,isAlpha,isIP,isFQDN,isMongoId,isIn}",
    { tests: "all" },
  ],
  // It throws for anything but the name of a zone.
  ["Intl.DateTimeFormat", { ensures: (site) => checksOn(option(site, "timeZone"), INPUT) ?? [] }],
  ["*.ObjectId.isValid mongoose.isValidObjectId", { tests: ["nosql"] }],
  [
    "{escape-html,sanitize-html,xss} {lodash,underscore,validator,he}.escape he.encode html-entities.encode {dompurify,isomorphic-dompurify,DOMPurify}.sanitize",
    { clears: ["xss"] },
  ],
  ["encodeURIComponent querystring.{escape,stringify}", { clears: ["xss", "ssrf", "redirect", "path"] }],
  ["encodeURI", { clears: ["xss"] }],
  ["path.basename sanitize-filename", { clears: ["path"] }],
  ["shell-quote.quote", { clears: ["command"] }],

  ["String", { joins: "" }],
  ["path.{join,resolve,normalize}", { joins: "/", clears: ["unnormalized"] }],
  ["util.format", { formats: true }],
  [
    "Buffer.concat JSON.stringify path.{dirname,relative} btoa structuredClone lodash.{get,omit,trim,cloneDeep} marked marked.{marked,parse} marked.marked.parse",
    { passes: "all" },
  ],
  ["Buffer.from", { result: asBytes }],
  ["Object.fromEntries", { result: fromEntries }],
  ["lodash.pick", { result: picked }],
  ["URL url.{URL,parse}", { wraps: true }],
  ["request.url.pathname", { leavesOut: ["path"] }],
  ...SCHEMA_BEHAVIOURS,
  ["path.extname", { passes: "part", clears: ["path"] }],
  ["path.parse", { passes: "part" }],
  ["path.parse().{base,name,ext}", { leavesOut: ["path"] }],
  ["{decodeURIComponent,decodeURI,unescape,atob}", { decodes: true }],
  ["JSON.parse {qs,querystring}.parse", { parses: true }],
  ["util.promisify Promise.resolve Object.freeze", { wraps: true }],
  ["{Set,Array.from}", { makes: "list" }],
  ["{Map,URLSearchParams}", { makes: "record" }],
  ["RegExp", { makes: "regex" }],

  ["Math.random", { produces: "random" }],
  ["crypto.createHash", { produces: "digest", when: namesWeakHash }],
  ["{md5,sha1} crypto-js.{MD5,SHA1}", { produces: "digest" }],
  [SETS_TYPE, { marks: "html", when: (site) => /html/.test(contentType(site)) }],
  [SETS_TYPE, { marks: "not html", when: (site) => /^(?!.*html)./.test(contentType(site)) }],
  ["Object.create", { marks: "bare", when: argumentIs(0, null) }],
];

const REQUESTS = "{request,maybeRequest}";

export const javascript: LanguageModel = {
  id: "javascript",
  example: {
    path: "app/page.tsx",
    inHandler: (body) => `app.get("/", async (req, res) => {\nconst value = req.query.q;\n${body}\n});\n`,
  },
  aliases: {
    "{fs/promises,fs-extra,graceful-fs,fs.promises}": "fs",
    "path.{posix,win32}": "path",
    "{lodash-es,_}": "lodash",
    "{window,globalThis}.eval": "eval",
    "{window,document}.location": "location",
    "axios.create()": "axios",
    req: "maybeRequest",
    "express-validator.matchedData()": "request.body",
    "maybeRequest.nextUrl": "request.nextUrl",
    "response.{status,type,contentType,set,header,setHeader,cookie,writeHead}() next.res": "response",
    "reply.{status,code,type,header,headers}()": "reply",
    "{context,maybeContext}.{req,request} next.req request.raw request.clone()": "request",
  },
  sources: {
    [`${REQUESTS}.{query,body} request.json() {context,next}.query maybeContext.query`]: {
      whole: true,
      structured: true,
    },
    [`${REQUESTS}.{params,cookies} request.headers request.url.query {$event,gatewayEvent}.{queryStringParameters,pathParameters} {next,pageProps}.searchParams context.params`]:
      { whole: true },
    "request.{nextUrl,url}.searchParams": { whole: true, text: true },
    "request.{file,files}*.{originalname,originalFilename,name,buffer,data}": {},
    "request.{param,query,queries,header,get,formData,parseBody,text,valid}()": { whole: true },
    "request.{url,originalUrl}": { except: ["redirect", "ssrf", "xss"] },
    "next.params": { whole: true, text: true, except: ["redirect"] },
    // A page gets its segments still encoded, so they hold no slash.
    "pageProps.params": { whole: true, text: true, except: ["redirect", "path"] },
    "request.path": { except: ["redirect", "ssrf", "xss", "path"] },
    "request.file().filename gatewayEvent.body": {},
    "next/headers.{headers,cookies}() hono/cookie.getCookie()": { whole: true },
    "request.on.data": {},
    [`${PEER}.handshake.{query,headers}`]: { whole: true },
    [`${PEER}.handshake.auth`]: { whole: true, structured: true },
    "location.{hash,search} next/navigation.useSearchParams()": { except: ["path", "ssrf"] },
  },
  behaviours: BEHAVIOURS,
  rules: [...INJECTION_RULES, ...WEB_RULES, ...SETTING_RULES],
  harmlessTypes: /^(number|boolean|bigint)$/,
  frameworkObjects: new RegExp(`^(request|response|reply|context|${PEER})$`),
  seeds: scriptSeeds,
  routeChecks,
  returnsTo: scriptReturnsTo,
  moduleName: (specifier) => specifier.replace(/^node:/, ""),
  replacesOnce: true,
};
