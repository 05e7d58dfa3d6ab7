import { argumentIs, argumentMatches } from "../../../analysis/conditions.ts";
import type { Behaviour, EntryPoint, LanguageModel, Seed } from "../../../analysis/engine/model.ts";
import { dottedName, type Ir } from "../../../analysis/ir.ts";
import { JAVA_RULES } from "./rules.ts";

const HARMLESS_TYPES =
  /^(int|long|short|double|float|boolean|Integer|Long|Double|Boolean|BigDecimal|UUID|LocalDate|LocalDateTime|Instant)$/;
const FORM_TYPES = /(Form|Dto|DTO|Filter|Criteria|Query|Params)$/;
const BINDINGS =
  /^(RequestParam|PathVariable|RequestBody|RequestHeader|CookieValue|ModelAttribute|RequestPart|QueryParam|PathParam|FormParam|HeaderParam)$/;

const isAnnotated = (annotations: Ir[] | undefined, pattern: RegExp): boolean =>
  annotations?.some((each) => pattern.test(dottedName(each))) ?? false;

/** Spring binds a mapped method's plain String parameters and form objects to the request too. */
function seeds({ fn, typeOf, isNarrow }: EntryPoint): Seed[] {
  return fn.parameters.map((parameter) => {
    const [type, { name, decorators }] = [dottedName(parameter.type), parameter];
    const isData = /^(String|MultipartFile)$/.test(type) || (FORM_TYPES.test(type) && typeOf(parameter)?.class);
    const isPlain = !isAnnotated(decorators, /^(?!Valid)/);
    const isImplicit = isData && isPlain && isAnnotated(fn.decorators, /Mapping$/);
    return (isImplicit || isAnnotated(decorators, BINDINGS)) &&
      !isNarrow(parameter) &&
      !isAnnotated(decorators, /^Pattern$/)
      ? { input: `request.${name}` }
      : undefined;
  });
}

const BEHAVIOURS: [string, Behaviour][] = [
  [
    "{Integer,Long,Double,Boolean}.{parseInt,parseLong,parseDouble,parseBoolean,valueOf} UUID.fromString",
    { clears: "all", asserts: "all" },
  ],
  ["StringUtils.{isNumeric,isAlphanumeric}", { tests: "all" }],
  [
    "HtmlUtils.htmlEscape StringEscapeUtils.{escapeHtml,escapeHtml4} Encode.{forHtml,forHtmlContent,forHtmlAttribute} *.encodeForHTML Jsoup.clean",
    { clears: ["xss"] },
  ],
  ["URLEncoder.encode", { clears: ["xss", "ssrf", "redirect", "path"] }],
  ["FilenameUtils.getName {File,Path}().{getName,getFileName}", { clears: ["path"] }],
  ["LdapEncoder.filterEncode *.encodeForLDAP", { clears: ["ldap"] }],
  ["{File,Path}().{getCanonicalPath,getCanonicalFile,normalize,toRealPath}", { clears: ["unnormalized"] }],
  ["String.format", { formats: true }],
  ["String String.valueOf", { joins: "" }],
  ["File Paths.get Path.of", { joins: "/" }],
  ["{URL,URI.create,URI}", { wraps: true }],
  [
    "{ByteArrayInputStream,ObjectInputStream,InputStreamReader,BufferedReader,StringReader,InputSource,Scanner} Path().{resolve,toFile,toUri,toAbsolutePath} String.join IOUtils.toString",
    { passes: "all" },
  ],
  ["URLDecoder.decode Base64.*().decode", { decodes: true }],
  ["{StringBuilder,StringBuffer}", { makes: "buffer" }],
  ["{ArrayList,LinkedList,HashSet}", { makes: "list" }],
  ["{Arrays.asList,List.of,Set.of}", { makes: "items" }],
  ["{HashMap,LinkedHashMap,TreeMap}", { makes: "record" }],
  ["Pattern.compile", { makes: "regex" }],
  [
    "*.setFeature",
    {
      marks: "no entities",
      when: (site) =>
        (argumentMatches(0, /disallow-doctype/)(site) && argumentIs(1, true)(site)) ||
        (argumentMatches(0, /external-general/)(site) && argumentIs(1, false)(site)),
    },
  ],
  [
    "*.{setAttribute,setProperty}",
    { marks: "no entities", when: argumentMatches(0, /ACCESS_EXTERNAL_DTD|SUPPORT_?DTD|EXTERNAL_?ENTITIES/i) },
  ],
  ["Yaml", { marks: "safe", when: argumentMatches(0, /SafeConstructor/) }],
];

export const java: LanguageModel = {
  id: "java",
  example: {
    path: "Page.java",
    inHandler: (body) =>
      `import javax.servlet.http.HttpServletRequest;\nclass Page {\nvoid doGet(HttpServletRequest request, HttpServletResponse response) {\nString value = request.getParameter("q");\n${body}\n}\n}\n`,
  },
  aliases: {
    "{HttpServletRequest,ServletRequest}()": "request",
    "HttpServletResponse()": "response",
    "Runtime.getRuntime()": "Runtime()",
    "{Paths.get,Path.of,Path().resolve,Path().normalize,Path().toAbsolutePath}()": "Path()",
  },
  sources: {
    "request.{getParameter,getParameterValues,getParameterMap,getParameterNames,getHeader,getHeaders,getCookies}()": {
      whole: true,
    },
    "request.{getQueryString,getInputStream,getReader}()": {},
  },
  behaviours: BEHAVIOURS,
  rules: JAVA_RULES,
  harmlessTypes: HARMLESS_TYPES,
  frameworkObjects: /^(request|response)$/,
  seeds,
  returnsTo: ({ fn }) => (isAnnotated(fn.decorators, /Mapping$/) ? "spring.view" : undefined),
  moduleName: () => "",
  sharesFolderScope: true,
  hasImplicitSelf: true,
};
