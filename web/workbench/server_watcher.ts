// Polls the server: for changes on disk while it is up, and for its return while it is down.
import { callServer, type Rules, type Session, type Versions } from "./calls";
import { connect, Disconnected, isConnected, offerToken } from "./connection";
import { getById, notify } from "./dom";
import { createScheduler } from "./scheduler";

const POLL_INTERVAL_MS = 1500;

export interface Watchers {
  getRules: () => Rules;
  /** Also called when the connection is lost or restored. */
  onRulesChange: () => Promise<void>;
  onGoldChange: () => void;
}

function onTokenSubmitted(listener: () => void): void {
  const input = getById<HTMLInputElement>("connection-url");
  getById<HTMLFormElement>("connection-form").onsubmit = async (event) => {
    event.preventDefault();
    if (!(await offerToken(input.value))) return notify(`The server at ${location.host} is down, or does not accept that token.`, true);
    input.value = "";
    listener();
  };
}

/** Resolves once the server accepts this browser's token. */
export async function waitForSession(): Promise<Session> {
  for (;;) {
    const session = await connect();
    if (session) return session;
    await new Promise<void>((resolve) => {
      onTokenSubmitted(resolve);
      setTimeout(resolve, POLL_INTERVAL_MS);
    });
  }
}

/** `initial` was fetched before the files that the page shows. */
export function watchServer(initial: Versions, { getRules, onRulesChange, onGoldChange }: Watchers): void {
  let versions: Versions | undefined = initial;
  const poll = createScheduler(0, async () => {
    if (!isConnected()) {
      // Edits made meanwhile were not compiled, even if nothing has changed on disk.
      versions = undefined;
      if (!(await connect())) return;
    }
    const previous = versions;
    versions = await callServer("versions", getRules()).catch((error: unknown) => {
      if (error instanceof Disconnected) return undefined;
      throw error;
    });
    if (!versions || previous?.rules !== versions.rules) await onRulesChange();
    else if (previous.gold !== versions.gold) onGoldChange();
  });
  setInterval(() => document.hidden || poll(), POLL_INTERVAL_MS);
  for (const event of ["focus", "visibilitychange"]) addEventListener(event, poll);
  onTokenSubmitted(poll);
}
