import type { LanguageModel } from "../../../analysis/engine/model.ts";

export const go: LanguageModel = {
  id: "go",
  example: {
    path: "page.go",
    inHandler: (body) =>
      `package app\nimport "net/http"\nfunc view(w http.ResponseWriter, r *http.Request) {\nvalue := r.URL.Query().Get("q")\n${body}\n}\n`,
  },
  hooks: { summaries: { new: { result: ({ args }) => ({ instanceOf: args[0]?.class }) } } },
  harmlessTypes: /^(u?int\d*|float\d+|bool|time\.Time|uuid\.UUID)$/,
  bufferTypes: /^(strings\.Builder|bytes\.Buffer)$/,
  frameworkObjects: /^(request|response|web)$/,
  seeds: () => [],
  moduleName: (specifier) => specifier.replace(/[/.]v\d+$/, "").replace(/^.*[/-]/, ""),
  sharesFolderScope: true,
};
