; A definition may have no body, and then its `end` closes the signature.
(module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)] "end" @body) @module
(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)] "end" @body) @class
(method name: (_) @name "end" @body) @function
(method name: (_) @name) @function
(singleton_method name: (_) @name "end" @body) @method
(singleton_method name: (_) @name) @method
(alias name: (_) @name) @method
(call
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_macro "alias_method" "define_method")) @method @global

; Specs are named by their titles.
(call
  method: (identifier) @_spec
  arguments: (argument_list . (string) @name)
  block: (_) @body
  (#any-of? @_spec "describe" "context" "it" "test")) @function

(assignment
  left: [(constant) @name
         (scope_resolution scope: (_)? @owner name: (_) @name)
         (left_assignment_list [(constant) @name (rest_assignment (constant) @name)])]) @constant
(operator_assignment left: (constant) @name) @constant @first
(call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor")) @field
(call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_macro "belongs_to" "has_one" "has_many" "has_and_belongs_to_many")) @field
(call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @name . (lambda))
  (#eq? @_macro "scope")) @method

(call !receiver arguments: (argument_list . [(method) (singleton_method)] @wrapped .)) @wrapper

(comment) @comment
(call !receiver method: (identifier) @_require (#any-of? @_require "require" "require_relative" "autoload")) @import
