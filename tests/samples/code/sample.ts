import { weigh } from "./scales";
export * from "./crates";

/** Lifts crates onto a ship. */
@Injectable()
export class Crane<T> implements Hoist {
  private readonly reach: number = 10;

  constructor(private scale: Scale) {}

  @Logged()
  lift(crate: { tonnes: number }): boolean {
    const note = `weigh ${weigh(crate)}`; // weigh
    return true;
  }
}

export interface Hoist {
  height?: number;
  lower(): void;
}

declare module "harbour" {
  export const berths: number;
}

enum Shift {
  Early = 1,
  Late,
}
