const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("idiomsmith").get("path");
  // Every file is offered, since the project's settings say which are documents, and the server reads those.
  const documentSelector = [{ scheme: "file" }, { scheme: "untitled" }];
  client = new LanguageClient("idiomsmith", "idiomsmith", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
