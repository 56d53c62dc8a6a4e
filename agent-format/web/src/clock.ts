// The browser's clock, as the library takes it.

/** Swedish writes a date as the format does. */
export const today = (): string => new Date().toLocaleDateString("sv");

/** In seconds since 1970. */
export const now = (): number => Math.floor(Date.now() / 1000);
