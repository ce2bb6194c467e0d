import unhomoglyph from "unhomoglyph";

/** Two names have the same skeleton if a reader could take one for the other, by Unicode's confusables (UTS 39). */
export function skeletonOf(name: string): string {
  const visible = name.normalize("NFKD").replace(/[\p{Default_Ignorable_Code_Point}\p{Cc}\s\u2800]/gu, "");
  // A capital I is taken for an l, and letter case is not to matter.
  return unhomoglyph(unhomoglyph(visible).toLowerCase()).replaceAll("i", "l");
}
