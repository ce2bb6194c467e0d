// What the browser keeps: the theme for good, and the key until its tab closes.

/** A browser that is set to keep nothing throws at any use of its storage. */
function saved(storage: "localStorage" | "sessionStorage", name: string): { get(): string; set(value: string): void } {
  const attempt = (use: () => unknown): string => {
    try {
      return String(use() ?? "");
    } catch {
      return "";
    }
  };
  return {
    get: () => attempt(() => window[storage].getItem(name)),
    set: (value) => attempt(() => window[storage].setItem(name, value)),
  };
}

export const savedKey = saved("sessionStorage", "minutebook.key");
/** While it is empty, the system's choice holds. */
export const savedTheme = saved("localStorage", "minutebook.theme");

export function switchTheme(): void {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  savedTheme.set(style.colorScheme);
}
