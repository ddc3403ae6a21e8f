// The access token, and whether the server can be reached with it.
//
// The token is kept in localStorage, which unlike a cookie is private to one port. All tabs read it
// from there, so opening the URL of a restarted server in any tab reconnects the others.
import type { Session } from "./calls";
import { getById } from "./dom";

const TOKEN_KEY = "timesmith\ntoken";

export type ConnectionState = "connected" | "unreachable" | "unauthorized" | "replaced";

const MESSAGES: Record<ConnectionState, string> = {
  connected: "",
  unreachable: "The server is not responding. Start timesmith serve again, then open the URL that it prints or paste it here.",
  unauthorized: "This tab needs the server's access token. Open the URL that timesmith serve printed, or paste it here.",
  replaced: "The server now has another pack or gold directory. Reload to work on that, or restart it with the previous arguments.",
};

/** The call did not reach the workbench. The banner says how to reconnect. */
export class Disconnected extends Error {
  constructor() {
    super("not connected to the server");
  }
}

let state: ConnectionState = "connected";
/** The token of the last server that had this tab's pack. */
let token = "";
let identity: string | undefined;

export const isConnected = (): boolean => state === "connected";

export function setConnectionState(next: ConnectionState): void {
  state = next;
  document.body.classList.toggle("disconnected", !isConnected());
  getById("connection").hidden = isConnected();
  getById("connection-message").textContent = MESSAGES[next];
  getById("connection-form").hidden = next === "replaced";
}

/** Throws Disconnected unless the server answered and accepted `bearer`. */
export async function post(name: string, body: object, options: RequestInit = {}, bearer = token): Promise<Response> {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${bearer}` };
  const response = await fetch(`workbench/${name}`, { method: "POST", headers, body: JSON.stringify(body), ...options }).catch(() => undefined);
  options.signal?.throwIfAborted();
  if (response && response.status !== 401) return response;
  // While disconnected, only `connect` changes the state.
  if (isConnected() && bearer === token) setConnectionState(response ? "unauthorized" : "unreachable");
  throw Object.assign(new Disconnected(), { cause: response ? "unauthorized" : "unreachable" });
}

/** Tries the stored token. Returns undefined if that fails, or if the server has other files now. */
export async function connect(): Promise<Session | undefined> {
  const candidate = localStorage.getItem(TOKEN_KEY) ?? "";
  try {
    const response = await post("session", {}, {}, candidate);
    if (!response.ok) throw new Error(`status ${response.status}`);
    const session: Session = await response.json();
    identity ??= `${session.pack}\n${session.gold}`;
    const isSame = identity === `${session.pack}\n${session.gold}`;
    if (isSame) token = candidate;
    setConnectionState(isSame ? "connected" : "replaced");
    return isSame ? session : undefined;
  } catch (error) {
    setConnectionState(error instanceof Disconnected && error.cause === "unauthorized" ? "unauthorized" : "unreachable");
    return undefined;
  }
}

/** Stores a token only if the server accepts it, so that an old link cannot disconnect other tabs. */
export async function offerToken(urlOrToken: string): Promise<boolean> {
  const candidate = /(?:^|token=)([\da-f]+)$/.exec(urlOrToken.trim())?.[1];
  const isAccepted = candidate !== undefined && (await post("session", {}, {}, candidate).then(({ ok }) => ok, () => false));
  if (isAccepted) localStorage.setItem(TOKEN_KEY, candidate);
  return isAccepted;
}

/** Takes the token out of the address bar, where a screenshot or a bookmark would keep it. */
export async function takeTokenFromUrl(): Promise<void> {
  const urlToken = new URLSearchParams(location.search).get("token");
  if (urlToken === null) return;
  await offerToken(urlToken);
  history.replaceState(null, "", location.pathname);
}
