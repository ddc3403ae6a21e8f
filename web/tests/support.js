// TIMESMITH names the program, CHROMIUM the browser, and SCREENSHOTS a directory for screenshots.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const program = resolve(process.env.TIMESMITH ?? "../build/timesmith");

export function launchBrowser() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/**
 * Resolves once the server has printed its URL.
 * @param {string[]} args
 * @param {string} cwd
 * @param {NodeJS.ProcessEnv} env
 */
async function spawnServer(args, cwd, env) {
  const child = spawn(program, ["serve", ...args], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(child.stdout, "data"), exited]);
  const printedUrl = /http:\/\/127\.0\.0\.1:\d+\/\S*/.exec(String(line))?.[0];
  if (!printedUrl) throw new Error("the server did not start");
  return { child, exited, printedUrl };
}

/**
 * Runs `timesmith serve` on a free loopback port, in a new directory that has these files.
 * @param {string[]} args
 * @param {Record<string, string>} files
 */
export async function startServer(args, files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "timesmith-")));
  /** @type {(name: string, text: string) => void} */
  const write = (name, text) => {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const env = { ...process.env, TIMESMITH_CACHE: join(directory, ".cache") };
  let running = await spawnServer(["--port", "0", ...args], directory, env);
  const { origin, port } = new URL(running.printedUrl);
  /** Ends the process and keeps the files. Returns the exit status. */
  const terminate = async () => {
    running.child.kill("SIGTERM");
    return (await running.exited)[0];
  };
  return {
    url: `${origin}/`,
    /** With the workbench's token. */
    get printedUrl() {
      return running.printedUrl;
    },
    get pid() {
      return running.child.pid;
    },
    directory,
    write,
    /** @type {(name: string) => string} */
    read: (name) => readFileSync(join(directory, name), "utf8"),
    /** Runs another command in the same directory. @type {(args: string[], input?: string) => string} */
    run: (command, input) => execFileSync(program, command, { cwd: directory, env, input, stdio: "pipe" }).toString(),
    terminate,
    /** On the same port, with `subdirectory` as the working directory. */
    async restart(newArgs = args, subdirectory = ".") {
      await terminate();
      running = await spawnServer(["--port", port, ...newArgs], join(directory, subdirectory), env);
    },
    /** Also deletes the files. Returns the exit status. */
    async stop() {
      const status = await terminate();
      rmSync(directory, { recursive: true, force: true });
      return status;
    },
  };
}
