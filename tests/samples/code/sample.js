import { weigh } from "./scales.js";
const path = require("path");

export const MAX_LOAD = 40;
let lifted = 0;

/**
 * Lifts crates onto a {@link Ship}.
 * @public
 */
export class Crane extends Machine {
  reach = 10;

  constructor(reach) {
    super();
  }

  lift(crate) {
    const note = `weigh ${this.weigh(crate)}`; // weigh
    const check = () => weigh(crate);
    listen({ onDone: () => note });
    return <Label text="weigh">weigh</Label>;
  }
}

const dock = {
  moor(berth) {},
  leave: () => {},
};

module.exports = function launch() {};

export default async () => {};
