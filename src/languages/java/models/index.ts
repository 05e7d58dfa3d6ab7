import type { EntryPoint, LanguageModel, Seed } from "../../../analysis/engine/model.ts";
import { dottedName, type Ir } from "../../../analysis/ir.ts";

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

export const java: LanguageModel = {
  id: "java",
  example: {
    path: "Page.java",
    inHandler: (body) =>
      `import javax.servlet.http.HttpServletRequest;\nclass Page {\nvoid doGet(HttpServletRequest request, HttpServletResponse response) {\nString value = request.getParameter("q");\n${body}\n}\n}\n`,
  },
  hooks: {
    picks: {
      paths: ({ args }) => ({ items: args.filter(({ taints }) => !taints?.some(({ id }) => /Stream\(\)/.test(id))) }),
    },
  },
  harmlessTypes: HARMLESS_TYPES,
  frameworkObjects: /^(request|response)$/,
  seeds,
  returnsTo: ({ fn }) => (isAnnotated(fn.decorators, /Mapping$/) ? "spring.view" : undefined),
  moduleName: () => "",
  sharesFolderScope: true,
  hasImplicitSelf: true,
};
