import { argumentIs, argumentMatches, namesWeakHash, option, optionIs } from "../../../analysis/conditions.ts";
import type { Behaviour, CallSite, LanguageModel } from "../../../analysis/engine/model.ts";
import { elementOf, iterable } from "../../../analysis/engine/operators.ts";
import { hazards } from "../../../analysis/engine/taint.ts";
import { cutAtLast } from "../../../analysis/engine/text-methods.ts";
import { anyElement, taintsIn, UNKNOWN, type Value } from "../../../analysis/engine/values.ts";
import { pythonReturnsTo, pythonRouteChecks, pythonSeeds, verbsOf } from "./handlers.ts";
import { INJECTION_RULES } from "./injection-rules.ts";
import { PARSED_ARGUMENTS, REQPARSE_BEHAVIOURS } from "./reqparse.ts";
import { SETTING_RULES } from "./setting-rules.ts";
import { WEB_RULES } from "./web-rules.ts";

const forSecurity = (site: CallSite): boolean => !optionIs("usedforsecurity", false)(site);

/** Compared with a folder, it shows that a resolved path lies inside it. */
function commonFolder({ args }: CallSite): Value {
  return {
    taints: taintsIn(args[0]).filter(({ live }) => !(live & hazards("unnormalized"))),
    speaksFor: hazards("path"),
  };
}

const isHanded =
  (position: number) =>
  ({ args }: CallSite): boolean =>
    args[position]?.closure !== undefined;
const isTask = ({ receiver }: CallSite): boolean => receiver?.closure !== undefined;

/** The function at this position is called with the arguments after it. */
const handsOn =
  (position: number): Behaviour["calls"] =>
  ({ args, keywords }) => ({ callee: args[position], args: args.slice(position + 1), keywords });

const packedCall = (site: CallSite, callee: Value | undefined): ReturnType<NonNullable<Behaviour["calls"]>> => ({
  callee,
  args: (option(site, "args") ?? site.args[0])?.items ?? [],
  keywords: option(site, "kwargs")?.fields,
});

const BEHAVIOURS: [string, Behaviour][] = [
  ["django.urls.{path,re_path} django.conf.urls.url *.{add_url_rule,add_api_route}", { registers: true }],
  ...REQPARSE_BEHAVIOURS,
  ["*.as_view", { result: verbsOf }],
  [
    "map",
    { calls: ({ args: [callee, list = UNKNOWN] }) => ({ callee, args: [elementOf(iterable(list))] }), maps: true },
  ],
  ["*.{submit,add_task,enqueue} asyncio.to_thread *.run_in_threadpool", { calls: handsOn(0), when: isHanded(0) }],
  ["*.run_in_executor", { calls: handsOn(1), when: isHanded(1) }],
  ["threading.Thread multiprocessing.Process", { calls: (site) => packedCall(site, option(site, "target")) }],
  ["*.delay", { calls: (site) => ({ ...site, callee: site.receiver }), when: isTask }],
  ["*.apply_async", { calls: (site) => packedCall(site, site.receiver), when: isTask }],
  ["flask.abort werkzeug.exceptions.abort abort sys.exit", { exits: true }],

  [
    "{int,float} uuid.UUID ipaddress.{ip_address,ip_network,IPv4Address,IPv6Address} decimal.Decimal datetime.{date,datetime}.{strptime,fromisoformat}",
    { clears: "all", asserts: "all" },
  ],
  [
    "{len,bool,ord,hex,round,abs} django.utils.text.slugify slugify.slugify bson.ObjectId bson.objectid.ObjectId",
    { clears: "all" },
  ],
  [
    "django.core.validators.{validate_slug,validate_ipv4_address,validate_ipv46_address} socket.inet_aton",
    { asserts: "all" },
  ],
  [
    "html.escape cgi.escape {markupsafe,flask,jinja2}.escape markupsafe.Markup.escape django.utils.html.{escape,conditional_escape,escapejs} {bleach,nh3}.clean xml.sax.saxutils.{escape,quoteattr}",
    { clears: ["xss"] },
  ],
  ["{shlex,pipes}.{quote,join}", { clears: ["command"] }],
  ["urllib.parse.{quote,quote_plus,urlencode}", { clears: ["xss", "ssrf", "redirect", "sql", "xpath", "command"] }],
  ["werkzeug.utils.secure_filename werkzeug.secure_filename django.utils.text.get_valid_filename", { clears: "all" }],
  ["os.path.basename {werkzeug.utils,werkzeug.security,flask,django.utils._os}.safe_join", { clears: ["path"] }],
  ["ldap.filter.escape_filter_chars ldap3.utils.conv.escape_filter_chars", { clears: ["ldap"] }],
  ["os.path.{realpath,abspath,normpath} posixpath.normpath pathlib.Path().resolve", { clears: ["unnormalized"] }],
  ["django.utils.http.{url_has_allowed_host_and_scheme,is_safe_url}", { tests: ["redirect"] }],
  ["pathlib.Path().relative_to", { asserts: ["path"], when: ({ receiver }) => receiver !== undefined }],
  ["all", { result: ({ args: [tests = UNKNOWN] }) => ({ ifTrue: anyElement(tests)?.ifTrue }) }],
  ["any", { result: ({ args: [tests = UNKNOWN] }) => ({ ifFalse: anyElement(tests)?.ifFalse }) }],
  ["os.path.{commonpath,commonprefix}", { result: commonFolder }],
  ["hasattr", { asMethod: "hasattr" }],
  ["getattr", { asMethod: "getattr" }],
  ["__import__ importlib.import_module", { result: ({ args }) => ({ name: args[0]?.constant?.toString() }) }],
  ["request.META.{REMOTE_ADDR,SERVER_NAME,SERVER_PORT,SCRIPT_NAME,REQUEST_METHOD}", { leavesOut: "all" }],
  ["isinstance", { tests: ["nosql"], when: argumentMatches(1, /^str$/) }],
  ["isinstance", { tests: "all", when: argumentMatches(1, /^(int|float|bool)$/) }],

  [
    "{str,bytes,repr} string.Template flask.Markup markupsafe.Markup django.utils.encoding.{force_str,force_text,smart_str,force_bytes} textwrap.dedent",
    { joins: "" },
  ],
  ["{os.path,posixpath}.join pathlib.Path pathlib.Path().joinpath", { joins: "/" }],
  [
    "{bytearray,next,iter,min,max,enumerate,zip,filter} base64.{b64encode,urlsafe_b64encode} json.dumps shlex.split os.path.{expanduser,dirname,relpath} urllib.parse.{urlparse,urlsplit,urljoin,urlunparse,parse_qs} tarfile.open markdown.markdown io.BytesIO {zlib,gzip}.decompress copy.{copy,deepcopy}",
    { passes: "all" },
  ],
  ["os.path.{splitext,split}", { result: ({ args: [path = UNKNOWN] }) => cutAtLast(path, "/") }],
  ["urllib.request.Request", { result: (site) => ({ taints: (site.args[0] ?? option(site, "url"))?.taints }) }],
  ["pathlib.Path().{parent,parents,parts}", { standsForWhole: true }],
  ["pathlib.Path().{name,stem,suffix}", { leavesOut: ["path"] }],
  [
    "urllib.parse.{unquote,unquote_plus} base64.{b64decode,urlsafe_b64decode,decodebytes} html.unescape codecs.decode bytes.fromhex binascii.{unhexlify,a2b_base64}",
    { decodes: true },
  ],
  ["json.{loads,load} yaml.safe_load ast.literal_eval", { parses: true }],
  ["{list,tuple,set,frozenset,sorted,reversed} collections.deque", { makes: "keys" }],
  ["dict collections.OrderedDict configparser.{ConfigParser,RawConfigParser}", { makes: "record" }],
  ["io.StringIO", { makes: "buffer" }],
  ["re.compile", { makes: "regex" }],
  ["django.contrib.auth.decorators.login_required django.views.decorators.csrf.csrf_exempt", { wraps: true }],

  [
    "random.{random,randint,randrange,choice,choices,sample,getrandbits,randbytes,uniform,gauss,normalvariate} random.Random().{random,randint,randrange,choice,choices,getrandbits}",
    { produces: "random" },
  ],
  ["hashlib.{md5,sha1}", { produces: "digest", when: forSecurity }],
  ["hashlib.new", { produces: "digest", when: (site) => namesWeakHash(site) && forSecurity(site) }],
  ["{open,codecs.open}", { marks: "password file", when: argumentMatches(0, /passw(or)?d|credential/i) }],
  [
    "*.setFeature",
    {
      marks: "entities",
      when: (site) => argumentMatches(0, /external.(ges|general)/)(site) && argumentIs(1, true, 1)(site),
    },
  ],
  [
    "lxml.etree.XMLParser",
    {
      marks: "entities",
      when: (site) =>
        optionIs("resolve_entities", true)(site) ||
        (optionIs("no_network", false)(site) && !option(site, "resolve_entities")),
    },
  ],
];

export const python: LanguageModel = {
  id: "python",
  example: {
    path: "page.py",
    inHandler: (body) =>
      `from flask import Flask, abort, request\napp = Flask(__name__)\n@app.route("/")\ndef view():\n    value = request.args.get("q")\n${body.replace(/^/gm, "    ")}\n`,
  },
  aliases: {
    "{flask,quart,bottle,flask.globals}.request $self.request {django,rest_framework,tornado}.*().request": "request",
    "pathlib.{PurePath,PosixPath}": "pathlib.Path",
    "pathlib.Path().{resolve,absolute,joinpath,expanduser,with_suffix,cwd,home}() pathlib.Path().parent pathlib.Path.{cwd,home}()":
      "pathlib.Path()",
    "requests.{Session,session}() httpx.{Client,AsyncClient}() aiohttp.ClientSession()": "requests",
    "builtins.eval": "eval",
    "builtins.exec": "exec",
  },
  sources: {
    "request.{args,form,values,cookies,GET,POST,COOKIES,query_params,path_params,view_args,match_info,query,FILES,files,headers,META} request.form()":
      { whole: true },
    "request.{json,data} request.{get_json,json}()": { whole: true, structured: true },
    "maybeRequest.{args,form,GET,POST,query_params} $event.{queryStringParameters,pathParameters}": { whole: true },
    "django.forms.*().cleaned_data rest_framework.*().validated_data": { textFields: /\.(Char|URL|File)Field\(\)$/ },
    "wtforms*.{StringField,TextAreaField,HiddenField,URLField}().data": {},
    [`request.post() ${PARSED_ARGUMENTS}()`]: { whole: true },
    "request.{body,stream,query_string} request.{get_data,body}()": {},
    "request.{url,full_path} request.{get_full_path,build_absolute_uri}()": {
      except: ["redirect", "ssrf", "path", "xss"],
    },
    "request.{path,path_info}": { except: ["redirect", "ssrf", "path"] },
    "request.{user_agent,referrer,authorization} request.{receive_text,receive_bytes}() gatewayEvent.body": {},
    "request.receive_json()": { whole: true, structured: true },
    "gatewayEvent.{queryStringParameters,pathParameters,headers}": { whole: true },
    "tornado.*().{get_argument,get_query_argument,get_body_argument,get_cookie}()": { whole: true },
    "http.server.*Handler().{path,headers,rfile}": {},
  },
  behaviours: BEHAVIOURS,
  rules: [...INJECTION_RULES, ...WEB_RULES, ...SETTING_RULES],
  harmlessTypes:
    /^(int|float|bool|uuid\.UUID|decimal\.Decimal|datetime\.\w+|typing\.Literal\..*|ipaddress\.\w+|pydantic\.(UUID\d|\w*(Int|Float|Bool)|IPvAny\w+|con(int|float)\(\)))$/,
  frameworkObjects: /^request$/,
  seeds: pythonSeeds,
  routeChecks: pythonRouteChecks,
  returnsTo: pythonReturnsTo,
  moduleName: (specifier) => specifier,
  hasSubmodules: true,
};
