# The classes of literals. inference.py knows what their methods give.

class Array
  Element = type_member
end

class Hash; end
class String; end
class Integer; end
class Float; end
class Regexp; end
class TrueClass; end
