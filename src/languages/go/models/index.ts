import { argumentMatches } from "../../../analysis/conditions.ts";
import type { Behaviour, LanguageModel } from "../../../analysis/engine/model.ts";
import { GO_RULES } from "./rules.ts";

const BEHAVIOURS: [string, Behaviour][] = [
  ["panic os.Exit log.{Fatal,Fatalf,Fatalln}", { exits: true }],
  [
    "strconv.{Atoi,ParseInt,ParseUint,ParseFloat,ParseBool} uuid.{Parse,MustParse} net.ParseIP",
    { clears: "all", asserts: "all" },
  ],
  ["{len,int,int64,uint,float64} strconv.Itoa", { clears: "all" }],
  ["html.EscapeString template.HTMLEscapeString bluemonday.*().Sanitize", { clears: ["xss"] }],
  ["url.{QueryEscape,PathEscape}", { clears: ["xss", "ssrf", "redirect", "path"] }],
  ["{filepath,path}.Base", { clears: ["path"] }],
  ["filepath.IsLocal", { tests: ["path"] }],
  ["ldap.EscapeFilter", { clears: ["ldap"] }],
  ["pq.{QuoteIdentifier,QuoteLiteral}", { clears: ["sql"] }],
  // Cleaning a path that starts at the root leaves no `..` in it.
  ["{filepath,path}.Clean", { clears: ["path"], when: argumentMatches(0, /^\/\0/) }],
  ["{filepath,path}.{Join,Clean,Abs}", { joins: "/", clears: ["unnormalized"] }],
  ["fmt.Sprintf", { formats: true }],
  ["string fmt.Sprint", { joins: "" }],
  [
    "{io,ioutil}.ReadAll json.NewDecoder {strings,bytes}.{NewReader,NewBuffer,Fields,TrimPrefix,TrimSuffix,Trim} url.Parse",
    { passes: "all" },
  ],
  ["url.{QueryUnescape,PathUnescape} base64.*.DecodeString", { decodes: true }],
  ["json.NewDecoder().Decode", { fills: 0 }],
  ["json.Unmarshal", { fills: 1 }],
  [
    "web.{Bind,BindJSON,ShouldBind,ShouldBindJSON,ShouldBindQuery,ShouldBindUri,BindQuery,BodyParser,QueryParser}",
    { fills: 0, reads: "request.Body" },
  ],
  ["regexp.{MustCompile,Compile}", { makes: "regex" }],
  ["new", { result: ({ args }) => ({ instanceOf: args[0]?.class }) }],
  ["make", { makes: "record" }],
  ["append", { asMethod: "concat" }],
  ["{strings,slices}.Contains", { asMethod: "includes" }],
  ["strings.HasPrefix", { asMethod: "startsWith" }],
  ["strings.Join", { asMethod: "join" }],
  ["strings.Split", { asMethod: "split" }],
  ["strings.{Replace,ReplaceAll}", { asMethod: "replace" }],
  ["strings.{ToLower,ToUpper,TrimSpace}", { asMethod: "trim" }],
];

export const go: LanguageModel = {
  id: "go",
  example: {
    path: "page.go",
    inHandler: (body) =>
      `package app\nimport "net/http"\nfunc view(w http.ResponseWriter, r *http.Request) {\nvalue := r.URL.Query().Get("q")\n${body}\n}\n`,
  },
  aliases: {
    "http.Request() web.{Request,Request()}": "request",
    "http.ResponseWriter() web.Writer": "response",
    "{gin,echo}.Context() fiber.Ctx()": "web",
  },
  sources: {
    "request.{FormValue,PostFormValue,PathValue,Cookie,FormFile,Referer,UserAgent,BasicAuth}() request.URL.Query() request.{Form,PostForm,Header} mux.Vars()":
      { whole: true },
    "web.{Query,GetQuery,QueryArray,GetPostForm,DefaultQuery,Param,Params,PostForm,DefaultPostForm,GetHeader,QueryParam,FormValue,Cookie,FormFile}() httprouter.Params().ByName()":
      { whole: true },
    "request.Body request.URL.RawQuery chi.URLParam()": {},
    "request.URL.Path": { except: ["redirect", "ssrf", "path"] },
  },
  behaviours: BEHAVIOURS,
  rules: GO_RULES,
  harmlessTypes: /^(u?int\d*|float\d+|bool|time\.Time|uuid\.UUID)$/,
  bufferTypes: /^(strings\.Builder|bytes\.Buffer)$/,
  frameworkObjects: /^(request|response|web)$/,
  seeds: () => [],
  moduleName: (specifier) => specifier.replace(/[/.]v\d+$/, "").replace(/^.*[/-]/, ""),
  sharesFolderScope: true,
};
