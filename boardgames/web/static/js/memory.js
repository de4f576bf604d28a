// What this browser keeps between visits. Where storage is forbidden, it lasts for the page.

/** @type {Map<string, string>} */
const fallback = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`boardgames.${key}`) ?? fallback.get(key);
  } catch {
    return fallback.get(key);
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`boardgames.${key}`, value);
  } catch {
    fallback.set(key, value);
  }
}

/** The proof of the seats that this browser has taken as a guest. */
export function ownSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  const secret =
    recall("secret") ?? Array.from(bytes, (it) => it.toString(16).padStart(2, "0")).join("");
  remember("secret", secret);
  return secret;
}
