require "json"
require_relative "crate"

module Harbour
  MAX_LOAD = 40

  # Lifts crates onto a ship.
  class Crane < Machine
    attr_reader :reach, :name

    def initialize(reach, name: "crane")
      @reach = reach
      local = 1
    end

    def lift!(crate)
      # weigh
      puts "weigh #{weigh(crate)}"
      scale.weigh crate
    end

    def idle?
    end

    def reach=(metres) = @reach = metres

    def self.build
      new(10)
    end

    class << self
      def registry; {}; end
    end

    private def weigh(crate)
      crate.tonnes
    end

    def +(other)
      self
    end
    alias raise! lift!
  end

  class Dock::Berth
  end
end
