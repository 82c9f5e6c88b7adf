// @ts-check
// Figures as the table shows them.

/** @param {number} value */
export const number = (value) =>
  value.toLocaleString(
    "en",
    value < 100 ? { maximumSignificantDigits: value < 10 ? 2 : 3 } : { maximumFractionDigits: 0 },
  );
/** @param {number} value */
export const ms = (value) => `${number(value)} ms`;
/** @param {number} value */
export const kb = (value) => `${number(value / 1e3)} KB`;
/** @param {number} value */
export const mb = (value) => `${number(value / 1e6)} MB`;
