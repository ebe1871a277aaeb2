import { memo } from "react";

// Shows what a crate weighs.
export const Label = memo(({ crate }: Props) => {
  const note = "weigh"; // weigh
  return <Badge title="weigh">weigh {weigh(crate)}</Badge>;
});
