export const isAction = (path: string): boolean => /(^|\/)action\.ya?ml$/i.test(path);

export const isWorkflow = (path: string): boolean =>
  /^\.github\/workflows\/[^/]+\.ya?ml$/i.test(path) || isAction(path);
