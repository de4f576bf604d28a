// The socket to the server, which comes back by itself.

const RETRY_MS = [200, 400, 800, 1500];
const PULSE_MS = 10_000;
const MAX_MESSAGE_BYTES = 256 * 1024;

/** The server said no, for the reason in the message. */
export class Refusal extends Error {}
/** A later search has taken this one's place. */
export class Abandoned extends Error {}

/**
 * @typedef {object} Pending
 * @property {string} text
 * @property {boolean} repeatable
 * @property {(value: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {((progress: any) => void) | undefined} onProgress
 */

export class Connection {
  /** @type {Record<string, (message: any) => void>} By the type of a message, and `offline`. */
  on = {};
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  /** @type {WebSocket | null} */
  #socket = null;
  #url;
  #ready = false;
  #refused = false;
  #silences = 0;
  #failures = 0;
  #lastId = 0;
  #retry = 0;

  /** @param {Record<string, string>} credentials */
  constructor(credentials) {
    const origin = location.origin.replace(/^http/, "ws");
    this.#url = `${origin}/socket?${new URLSearchParams(credentials)}`;
    this.#open();
    setInterval(() => this.#checkPulse(), PULSE_MS);
    // A page that waits in the browser's history must not keep its search running.
    addEventListener("pagehide", () => this.#close());
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  /**
   * For a request that does no harm twice. It is sent again until it is answered.
   * @param {string} type
   * @param {object} [content]
   * @param {(progress: any) => void} [onProgress]
   */
  ask(type, content = {}, onProgress) {
    return this.#request({ type, ...content }, true, onProgress);
  }

  /**
   * For any other request. It fails if the connection does.
   * @param {string} type
   * @param {object} [content]
   */
  async tell(type, content = {}) {
    if (!this.#ready) throw new Refusal("the server cannot be reached just now");
    return this.#request({ type, ...content }, false);
  }

  /**
   * @param {object} message
   * @param {boolean} repeatable
   * @param {(progress: any) => void} [onProgress]
   * @returns {Promise<any>}
   */
  #request(message, repeatable, onProgress) {
    const id = ++this.#lastId;
    const text = JSON.stringify({ ...message, id });
    return new Promise((resolve, reject) => {
      if (new Blob([text]).size > MAX_MESSAGE_BYTES) {
        throw new Refusal(`that is too long: the limit is ${MAX_MESSAGE_BYTES / 1024} KB`);
      }
      this.#pending.set(id, { text, repeatable, resolve, reject, onProgress });
      if (this.#ready) this.#socket?.send(text);
    });
  }

  #open() {
    this.#silences = 0;
    this.#socket = new WebSocket(this.#url);
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.#reconnect();
  }

  #close() {
    clearTimeout(this.#retry);
    this.#ready = false;
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #reconnect() {
    this.#close();
    if (this.#refused) return;
    for (const [id, request] of this.#pending) {
      if (request.repeatable) continue;
      this.#pending.delete(id);
      request.reject(new Refusal("the connection was lost before the server answered"));
    }
    this.on.offline?.(null);
    const wait = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#retry = setTimeout(() => this.#open(), wait);
  }

  /** A network that has gone away closes no socket. */
  #checkPulse() {
    if (!this.#socket) return;
    if (++this.#silences > 2) this.#reconnect();
    else if (this.#ready) this.#socket.send(JSON.stringify({ type: "ping", id: 0 }));
  }

  /** @param {any} message */
  #receive(message) {
    this.#silences = 0;
    if (message.type === "refused") this.#refused = true;
    if (message.type === "welcome") {
      this.#ready = true;
      this.#failures = 0;
      for (const request of this.#pending.values()) this.#socket?.send(request.text);
    }
    if (message.type) return this.on[message.type]?.(message);
    const request = this.#pending.get(message.re);
    if (!request) return;
    if ("progress" in message) return request.onProgress?.(message.progress);
    this.#pending.delete(message.re);
    if ("ok" in message) request.resolve(message.ok);
    else request.reject(message.abandoned ? new Abandoned() : new Refusal(message.error));
  }
}
