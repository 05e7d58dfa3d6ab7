/** A function that other files call with no import is listed among its file's methods, under this name. */
export const globalName = (name: string): string => `global ${name}`;
