import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { type Middleware, ShowMessageNotification } from "vscode-languageclient/node";
import { Connection } from "./connection";
import { findExecutable, serverPath } from "./executable";
import { wantedFeatures } from "./features";
import { Notice } from "./notice";
import { type Results, STATS_CHANGED } from "./protocol";

const PATIENCE_SECONDS = 30;
/** A server that stops sooner than this after it was last revived stays stopped. */
const REVIVAL_MILLISECONDS = 60_000;
const REMEDIES = { "Set Path": "rlm.setServerPath", "Try Again": "rlm.restart", Output: "rlm.showOutput" };
const ADVICE = "Install it with “pipx install .” in a clone of rlm-lsp, or set its path.";

/** The rlm-lsp process that serves every folder of the window, and what is wrong when there is none. */
export class Server {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server starts or stops, and when any process on one of its folders has made a call. */
  readonly onDidChange = this.changed.event;
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  private readonly notice = new Notice();
  private connection: Connection | undefined;
  private restarts = Promise.resolve();
  /** Resolves once the server is serving, or `problem` says why not. */
  private settled: Promise<unknown> = Promise.resolve();
  private problem = "";
  private revivedAt = 0;

  constructor(
    private readonly output: vscode.LogOutputChannel,
    private readonly middleware: Middleware,
  ) {}

  /** Each restart waits for the old process to end, but never for a new one to answer. */
  restart(): Promise<void> {
    this.restarts = this.restarts
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error) => this.fail(`rlm-lsp could not be started: ${error}`));
    return this.restarts;
  }

  async stop(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    this.notice.withdraw();
    await connection?.stop();
  }

  async request<Method extends keyof Results>(
    method: Method,
    folder: vscode.WorkspaceFolder | undefined,
    params: object = {},
    token?: vscode.CancellationToken,
  ): Promise<Results[Method]> {
    const { client } = await this.serving();
    const rooted = { root: folder?.uri.toString(), ...params };
    // The client would send an undefined token as a second parameter.
    return token ? client.sendRequest(method, rooted, token) : client.sendRequest(method, rooted);
  }

  private async serving(): Promise<Connection> {
    const { restarts } = this;
    await restarts;
    await this.settled;
    if (restarts !== this.restarts) {
      return this.serving();
    }
    if (this.problem || !this.connection) {
      throw new Error(this.problem || "rlm-lsp has stopped.");
    }
    return this.connection;
  }

  private start(): void {
    this.problem = "";
    const command = findExecutable(serverPath());
    if (!command) {
      this.fail(`${serverPath()} was not found. ${ADVICE}`);
      return;
    }
    this.output.info(`Starting ${command}`);
    const options = { ...this.options(), features: wantedFeatures() };
    const connection = new Connection(command, options, this.output, this.middleware);
    this.connection = connection;
    connection.client.onNotification(STATS_CHANGED, () => this.changed.fire());
    connection.client.onNotification(ShowMessageNotification.type, ({ message }) => this.warn(message));
    const started = connection.start().then((fault) => this.onStarted(connection, command, fault));
    const overdue = sleep(PATIENCE_SECONDS * 1000).then(() => {
      if (connection === this.connection && !this.problem && !connection.client.initializeResult) {
        this.fail(`${command} has not answered in ${PATIENCE_SECONDS} seconds. Is it the rlm-lsp program?`);
      }
    });
    this.settled = Promise.race([started, overdue]);
    this.changed.fire();
  }

  private async onStarted(connection: Connection, command: string, fault: string): Promise<void> {
    if (connection !== this.connection) {
      return;
    }
    if (fault) {
      this.fail(`${command} did not start as rlm-lsp: it ${fault}.`);
      await connection.stop();
      return;
    }
    if (this.problem) {
      this.problem = "";
      this.notice.withdraw();
    }
    this.started.fire();
    this.changed.fire();
    void connection.ended.then((how) => connection === this.connection && this.onCrashed(how));
  }

  private onCrashed(how: string): void {
    if (Date.now() - this.revivedAt < REVIVAL_MILLISECONDS) {
      this.fail(`rlm-lsp ${how}, for the second time in a minute.`);
    } else {
      this.revivedAt = Date.now();
      void this.restart();
    }
  }

  private options(): object {
    const options = vscode.workspace.getConfiguration("rlm").get("serverOptions") ?? {};
    if (typeof options === "object" && !Array.isArray(options)) {
      return options;
    }
    this.warn('rlm.serverOptions is ignored: expected an object such as {"summaries": false}.');
    return {};
  }

  private warn(message: string): void {
    this.output.warn(message);
    this.notice.show(message, { "Open Settings": "rlm.openSettings" });
  }

  private fail(problem: string): void {
    this.problem = problem;
    this.output.error(problem);
    this.notice.show(problem, REMEDIES);
    this.changed.fire();
  }
}
