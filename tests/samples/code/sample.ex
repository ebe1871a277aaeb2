defmodule Harbour.Crane do
  @moduledoc "Lifts crates onto a ship."
  import Harbour.Scales, only: [tare: 1]
  alias Harbour.Crate

  @max_load 40
  @type manifest :: [Crate.t()]
  defstruct reach: 10

  @doc """
  Lifts one crate.
  """
  @spec lift(Crate.t()) :: boolean
  def lift(crate) when is_map(crate) do
    # weigh
    note = "weigh #{weigh(crate)}"
    note != ""
  end

  def idle?, do: true

  defp weigh(crate), do: crate.tonnes

  defmacro hoist(block) do
    block
  end
end

defprotocol Hoist do
  def lower(machine)
end

defimpl Hoist, for: Harbour.Crane do
  def lower(crane), do: crane
end
