const SHAPES = [
  /^[\w.+-]+@[\w-]+\.[\w.]+$/, // an address
  /^(?:[a-z]+:\/\/|www\.)\S+$/,
  /^[@#]\w[\w.-]*$/,
  /^(?:~|\.{0,2})\/[\w.-]+(?:\/[\w.-]*)*$/, // a path
  /^[\w/-]{2,}(?:\.[\w-]+)*\.[a-z]{2,4}$/, // a file or a host
  /^v?\d+(?:\.\d+){2,}[\w.+-]*$/, // a version
  /^--[a-z][\w-]+$/,
  /^\+?\d{3}-\d{3,4}(?:-\d{4})?$|^\+\d{7,}$/, // a telephone number
  /^[a-z]+[A-Z][A-Za-z]+$/,
  /^[A-Za-z\d][\w.-]*_[\w.-]*$/,
  /^[A-Za-z][A-Za-z-]*\d[\w./:-]*$/, // letters, then digits: B12, INV-2041
  /^\d+[A-Za-z]+\d[\w-]*$/, // a hash
  /^\d+[A-FH-J]$/, // a seat or a flat
];
/** A word, or a face such as o_O. */
const PLAIN = /^(?:[A-Z]?[a-z]*|[oO0]_+[oO0])$/;

/** Whether a run of text with no spaces is a code that must be repeated exactly. */
export function isIdentifier(text: string): boolean {
  return text.length <= 2000 && !PLAIN.test(text) && SHAPES.some((shape) => shape.test(text));
}
