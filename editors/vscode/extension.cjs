/* eslint-disable @typescript-eslint/no-require-imports -- VS Code loads extensions as CommonJS. */
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {InstanceType<typeof LanguageClient> | undefined} */
let client;

/** @returns {Promise<void>} */
exports.activate = () => {
  const command = vscode.workspace.getConfiguration("timesmith").get("path", "timesmith");
  client = new LanguageClient(
    "timesmith",
    { command, args: ["lsp"] },
    {
      documentSelector: [
        { scheme: "file", language: "timesmith" },
        { scheme: "untitled", language: "timesmith" },
        { scheme: "file", pattern: "**/resources_*.txt" },
      ],
      synchronize: { fileEvents: vscode.workspace.createFileSystemWatcher("**/*.{rules,tsv,txt}") },
    },
  );
  return client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => client?.stop();
