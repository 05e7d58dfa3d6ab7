import type { LanguageModel } from "../../../analysis/engine/model.ts";
import { HARMLESS_TYPES } from "../syntax/lower-types.ts";
import { DIALECT } from "./dialect.ts";
import { returnsTo, seeds } from "./handlers.ts";
import { HOOKS } from "./hooks.ts";
import { JAVA_PATTERNS } from "./patterns.ts";

export const java: LanguageModel = {
  id: "java",
  example: {
    path: "Page.java",
    inHandler: (body) =>
      `import javax.servlet.http.HttpServletRequest;\nclass Page {\nvoid doGet(HttpServletRequest request, HttpServletResponse response) {\nString value = request.getParameter("q");\n${body}\n}\n}\n`,
  },
  hooks: HOOKS,
  dialect: DIALECT,
  patterns: JAVA_PATTERNS,
  harmlessTypes: HARMLESS_TYPES,
  frameworkObjects: /^(request|response)$/,
  seeds,
  returnsTo,
  moduleName: () => "",
  sharesFolderScope: true,
  hasImplicitSelf: true,
};
