import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, type Middleware, RevealOutputChannelOn } from "vscode-languageclient/node";
import { findExecutable } from "./executable";
import { featureFilter, wantedFeatures } from "./features";
import { type Results, STATS_CHANGED } from "./protocol";
import { literal, messageOf } from "./text";

const STOP_MILLISECONDS = 10_000;

/** The title of the index's progress holds a folder's name. */
const literalProgress: Middleware = {
  handleWorkDoneProgress: (token, progress, next) =>
    next(token, progress.kind === "begin" ? { ...progress, title: literal(progress.title) } : progress),
};

/** One rlm-lsp process, which serves every folder of the window. */
export class Server {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server starts or stops, and when any process on one of its folders has made a call. */
  readonly onDidChange = this.changed.event;
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  constructor(private readonly output: vscode.LogOutputChannel) {}

  /** Each restart waits for the one before, so there are never two processes. */
  async restart(): Promise<void> {
    this.client = this.stop().then(() => this.start());
    await this.client;
    this.changed.fire();
  }

  async stop(): Promise<void> {
    const client = await this.client;
    await client?.dispose(STOP_MILLISECONDS).catch((error) => this.output.warn(messageOf(error)));
  }

  async request<Method extends keyof Results>(
    method: Method,
    folder: vscode.WorkspaceFolder | undefined,
    params: object = {},
    token?: vscode.CancellationToken,
  ): Promise<Results[Method]> {
    const client = await this.client;
    if (!client) {
      throw new Error("rlm-lsp is not running. Run “RLM: Restart Server” to see why.");
    }
    const rooted = { root: folder?.uri.toString(), ...params };
    // The client would send an undefined token as a second parameter.
    return token ? client.sendRequest(method, rooted, token) : client.sendRequest(method, rooted);
  }

  private async start(): Promise<LanguageClient | undefined> {
    const setting = vscode.workspace.getConfiguration("rlm").get<string>("serverPath") || "rlm-lsp";
    const command = findExecutable(setting);
    if (!command) {
      void this.explainMissing(setting);
      return undefined;
    }
    this.output.info(`Starting ${command}`);
    const client = this.createClient(command);
    client.onNotification(STATS_CHANGED, () => this.changed.fire());
    client.onDidChangeState(() => this.changed.fire());
    // The client shows its own message when it fails to start.
    return client.start().then(
      () => client,
      () => undefined,
    );
  }

  private createClient(command: string): LanguageClient {
    // With no folder open, the server takes its working folder for the root, and it never indexes a home folder.
    const executable = { command, args: ["serve"], options: { cwd: homedir() } };
    return new LanguageClient("rlm", "rlm-lsp", executable, {
      // The server knows which files it can outline, including the user's own extensions.
      documentSelector: [{ scheme: "file" }],
      initializationOptions: () => ({
        ...vscode.workspace.getConfiguration("rlm").get<object>("serverOptions"),
        features: wantedFeatures(),
      }),
      middleware: { ...featureFilter, ...literalProgress },
      outputChannel: this.output,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    });
  }

  private async explainMissing(setting: string): Promise<void> {
    const message = `${setting} was not found. Install it with “pipx install .” in a clone of rlm-lsp, or set its path.`;
    this.output.error(message);
    const choice = await vscode.window.showErrorMessage(literal(message), "Set Path", "Try Again");
    if (choice === "Set Path") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "rlm.serverPath");
    } else if (choice === "Try Again") {
      await this.restart();
    }
  }
}
