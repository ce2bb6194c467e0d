import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { englishTerm } from "./english.js";
import { passagesOf, termsOf } from "./index.js";

describe("termsOf", () => {
  test("stems, drops stop words and contractions, and keeps numbers and identifiers", () => {
    expect(termsOf("Bo's kids weren't running in Room 101; I went with v2 and left-pad 1.3.0")).toEqual(
      "bo kid run room 101 go v2 left pad 1.3.0".split(" "),
    );
  });

  test.each([
    ["allergic to economic strategy", "allergies, economy, strategic"],
    ["我们明天在北京开会", "北京"],
    ["我的猫很可爱", "猫"],
    ["来週はラーメンを食べます", "ラーメン"],
    ["พรุ่งนี้ไปกรุงเทพกัน", "กรุงเทพ"],
    ["내일 서울에서 만나요", "서울"],
    ["ذهبتُ إلى المَدرسة", "مدرسة"],
    ["Встреча в Москве", "МОСКВЕ"],
    ["मुझे किताब चाहिए", "किताब"],
    ["Zoë’s café in der Straße", "zoe cafe strasse"],
    ["party🎉👍🏽🇵🇹", "👍 🎉 🇵🇹 parties"],
    ["用Python写ＡＰＩ", "python api"],
  ])("finds %s by %s", (text, query) => {
    expect(termsOf(query)).not.toEqual([]);
    expect(termsOf(text)).toEqual(expect.arrayContaining(termsOf(query)));
  });

  test("the fast path agrees with the general one", () => {
    const ascii = fc.string({ unit: fc.constantFrom(..."aeinstI019.'_- \n"), maxLength: 40 });
    const agrees = (text) => {
      const words = text.toLowerCase().match(/\d+(?:\.\d+)+|[a-z0-9]+(?:'[a-z]+)*/g) ?? [];
      expect(termsOf(text)).toEqual(words.map(englishTerm).filter(Boolean));
      expect(termsOf(`${text}—£`)).toEqual(termsOf(text));
      expect(termsOf(`${text} →`)).toEqual(termsOf(text));
    };
    fc.assert(fc.property(ascii, agrees), { seed: 1, numRuns: 2000 });
  });

  test("a term is never empty, longer than 64 units or half a character", () => {
    expect(termsOf(`${"x".repeat(500)} я${"𐐨".repeat(100)}`).map((term) => term.length)).toEqual([64, 63]);
    fc.assert(
      fc.property(fc.string({ unit: "binary", maxLength: 200 }), (text) =>
        termsOf(text).every((term) => term.length > 0 && term.length <= 64 && !/[\p{Cs}\0]/u.test(term)),
      ),
      { seed: 1 },
    );
  });
});

describe("passagesOf", () => {
  test("an ordinary message is one passage", () => {
    expect(passagesOf("")).toEqual([{ start: 0, end: 0 }]);
    expect(passagesOf("word ".repeat(200))).toEqual([{ start: 0, end: 1000 }]);
  });

  test.each(["Harbour cranes lift boxes. ", "港口的起重机很高。", "😀", "x"])("covers a long text of %s", (unit) => {
    const text = unit.repeat(3000);
    const parts = passagesOf(text).map(({ start, end }) => text.slice(start, end));
    expect(parts.length).toBeGreaterThan(1);
    expect(parts.join("")).toBe(text);
    for (const part of parts) {
      expect(part.length % unit.length).toBe(0);
      expect(termsOf(part).length).toBeLessThanOrEqual(240);
    }
  });
});
