(function_definition
  name: (identifier) @name
  parameters: (parameters) @parameters
  body: (block . (expression_statement . (string) @doc .)?) @body) @function

(class_definition
  name: (identifier) @name
  body: (block . (expression_statement . (string) @doc .)?) @body) @class

(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type

(module (expression_statement (assignment left: (identifier) @name) @variable))
(class_definition body: (block (expression_statement (assignment left: (identifier) @name) @field)))

(decorator) @attribute
(comment) @comment
[(import_statement) (import_from_statement) (future_import_statement)] @import
