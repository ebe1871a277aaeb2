/** One process of the server, and the language client that talks to it. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { homedir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  type LanguageClientOptions,
  type Middleware,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { literal, messageOf } from "../text";
import { featureFilter } from "./features";

const STOP_MILLISECONDS = 5000;
const LAST_WORDS_MILLISECONDS = 500;
const LONGEST_REMARK = 200;
const HAS_PROCESS_GROUPS = process.platform !== "win32";

/** The title of the index's progress holds a folder's name. */
const literalProgress: Middleware = {
  handleWorkDoneProgress: (token, progress, next) =>
    next(token, progress.kind === "begin" ? { ...progress, title: literal(progress.title) } : progress),
};

/** The library's own notifications are in the protocol's words, so they only go to the output. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Connection {
  readonly client: LanguageClient;
  /** Gives how the process ended, as the rest of a sentence about it. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcessWithoutNullStreams;
  private lastWords = "";

  constructor(command: string, options: object, output: vscode.LogOutputChannel, middleware: Middleware) {
    // With no folder open, the server takes its working folder for the root, and it never indexes a home folder.
    this.child = spawn(command, ["serve"], { cwd: homedir(), detached: HAS_PROCESS_GROUPS, windowsHide: true });
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      output.info(text.trimEnd());
      this.lastWords = text.trim().split("\n").at(-1)?.slice(0, LONGEST_REMARK) || this.lastWords;
    });
    this.ended = new Promise((resolve) => {
      this.child.on("error", (error) => resolve(`could not be run (${error.message})`));
      this.child.on("exit", async (status, signal) => {
        await sleep(LAST_WORDS_MILLISECONDS);
        resolve(this.lastWords ? `stopped with “${this.lastWords}”` : `stopped (${signal ?? `status ${status}`})`);
      });
    });
    const streams = async () => ({ reader: this.child.stdout, writer: this.child.stdin });
    this.client = new QuietClient("rlm", "rlm-lsp", streams, clientOptions(options, output, middleware));
  }

  /** Gives what went wrong, as the rest of a sentence about the program, or "" once it is serving. */
  start(): Promise<string> {
    const printsSomethingElse = new Promise<string>((resolve) =>
      this.child.stdout.once("data", (data: Buffer) => {
        if (!data.toString().startsWith("Content-")) {
          resolve("printed something else");
        }
      }),
    );
    const answers = this.client.start().then(
      () => (this.client.initializeResult?.serverInfo?.name === "rlm-lsp" ? "" : "is another language server"),
      (error) => Promise.race([this.ended, sleep(STOP_MILLISECONDS, `failed with “${messageOf(error)}”`)]),
    );
    return Promise.race([answers, this.ended, printsSomethingElse]);
  }

  /** Works on a process that never answered, too. */
  async stop(): Promise<void> {
    const wasRunning = this.client.isRunning();
    const tooLate = sleep(wasRunning ? STOP_MILLISECONDS : 0);
    if (wasRunning) {
      await this.client.dispose(STOP_MILLISECONDS).catch((error) => this.client.error(messageOf(error)));
    }
    await Promise.race([this.ended, tooLate]);
    this.kill();
  }

  private kill(): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid === undefined || exitCode !== null || signalCode !== null) {
      return;
    }
    if (HAS_PROCESS_GROUPS) {
      process.kill(-pid, "SIGKILL");
    } else {
      this.child.kill();
    }
  }
}

function clientOptions(
  initializationOptions: object,
  outputChannel: vscode.LogOutputChannel,
  middleware: Middleware,
): LanguageClientOptions {
  return {
    // The server knows which files it can outline, including the user's own extensions.
    documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
    initializationOptions,
    initializationFailedHandler: () => false,
    errorHandler: {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => ({ action: CloseAction.DoNotRestart, handled: true, message: "The server has stopped." }),
    },
    middleware: { ...featureFilter, ...literalProgress, ...middleware },
    outputChannel,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
  };
}
