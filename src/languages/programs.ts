/** What to ask `analyseFiles` for, to have files as the taint engine reads them. */
export const task = "program";
