"""What each grammar calls the few kinds of syntax that are lowered. A string lists node types, separated by spaces."""

from collections.abc import Mapping
from typing import NamedTuple

from rlm_lsp.ir.vocabulary import DeclarationKind


class Binder(NamedTuple):
    """Syntax that declares names. Each part is found by its field's name or by its node type."""

    kind: DeclarationKind
    name: str
    type: str = ""
    value: str = ""


class Grammar(NamedTuple):
    names: str = "identifier"
    labeled: str = ""
    """An argument, whose label comes first if it has one."""
    modifiers: str = "type_arguments"
    """What is lowered apart from the syntax that it follows."""
    comments: str = "comment"
    string_contents: str = ""
    strings: str = ""
    members: str = ""
    """The receiver comes first, and the name last."""
    calls: str = ""
    """The callee comes first."""
    constructions: str = ""
    argument_lists: str = "arguments"
    suffixes: str = ""
    """A member's name or a call's arguments that follow their receiver as its sibling."""
    transparent: str = ""
    """What stands for its only child."""
    assignments: str = ""
    lambdas: str = ""
    scopes: str = ""
    bases: str = ""
    result: str = ""
    """The field of a function's result type."""
    binders: Mapping[str, Binder] = {}
    own_names: str = ""
    """The words for `this`."""


GRAMMARS = {
    "swift": Grammar(
        names="simple_identifier type_identifier",
        labeled="value_argument",
        modifiers="type_arguments bang",
        comments="comment multiline_comment",
        string_contents="line_str_text multi_line_str_text",
        strings="line_string_literal multi_line_string_literal",
        members="navigation_expression user_type",
        calls="call_expression",
        constructions="constructor_expression",
        argument_lists="call_suffix constructor_suffix value_arguments",
        transparent="directly_assignable_expression optional_type type_annotation postfix_expression user_type"
        " existential_type opaque_type tuple_type tuple_type_item tuple_expression",
        assignments="assignment",
        lambdas="lambda_literal",
        scopes="statements for_statement if_statement switch_entry",
        bases="inheritance_specifier",
        result="return_type",
        binders={
            "parameter": Binder("parameter", "name", "user_type optional_type existential_type opaque_type"),
            "lambda_parameter": Binder("parameter", "name", "user_type"),
            "property_declaration": Binder("variable", "name", "type_annotation", "value"),
            "for_statement": Binder("variable", "item"),
        },
        own_names="self",
    ),
    "scala": Grammar(
        names="identifier type_identifier operator_identifier",
        comments="comment block_comment",
        string_contents="string character_literal",
        strings="string",
        members="field_expression stable_type_identifier",
        calls="call_expression",
        constructions="instance_expression",
        transparent="generic_type generic_function parenthesized_expression",
        assignments="assignment_expression",
        lambdas="lambda_expression",
        scopes="block indented_block case_clause for_expression",
        bases="extends_clause",
        result="return_type",
        binders={
            "parameter": Binder("parameter", "name", "type"),
            "binding": Binder("parameter", "name", "type"),
            "lambda_expression": Binder("parameter", "parameters"),
            "class_parameter": Binder("field", "name", "type"),
            "val_definition": Binder("variable", "pattern", "type", "value"),
            "var_definition": Binder("variable", "pattern", "type", "value"),
            "typed_pattern": Binder("variable", "pattern", "type"),
        },
        own_names="this",
    ),
    "lua": Grammar(
        string_contents="string_content",
        strings="string",
        members="dot_index_expression method_index_expression",
        calls="function_call",
        transparent="parenthesized_expression",
        assignments="assignment_statement",
        lambdas="function_definition",
        scopes="block for_statement",
        binders={
            "parameters": Binder("parameter", "name"),
            "assignment_statement": Binder("variable", "variable_list", "", "expression_list"),
            "variable_declaration": Binder("variable", "variable_list"),
            "for_generic_clause": Binder("variable", "variable_list"),
            "for_numeric_clause": Binder("variable", "name"),
        },
    ),
    "bash": Grammar(
        names="word variable_name",
        string_contents="string_content raw_string heredoc_content",
        strings="raw_string string",
        calls="command",
        transparent="command_name",
        binders={"variable_assignment": Binder("variable", "name")},
    ),
    "dart": Grammar(
        names="identifier type_identifier identifier_dollar_escaped",
        labeled="named_argument",
        comments="comment documentation_comment",
        strings="string_literal",
        constructions="new_expression const_object_expression",
        argument_lists="arguments argument_part",
        suffixes="selector unconditional_assignable_selector conditional_assignable_selector",
        assignments="assignment_expression",
        lambdas="function_expression",
        scopes="block",
        bases="superclass mixins interfaces",
        binders={
            "formal_parameter": Binder("parameter", "identifier", "type_identifier"),
            "initialized_variable_definition": Binder("variable", "name", "type_identifier", "value"),
        },
        own_names="this",
    ),
    "elixir": Grammar(
        names="identifier alias",
        string_contents="quoted_content",
        strings="string",
        members="dot",
        calls="call",
        lambdas="anonymous_function",
    ),
    "zig": Grammar(
        names="IDENTIFIER BUILTINIDENTIFIER",
        comments="line_comment doc_comment container_doc_comment",
        string_contents="STRINGLITERALSINGLE LINESTRING",
        strings="STRINGLITERALSINGLE",
        argument_lists="FnCallArguments",
        suffixes="FieldOrFnCall FnCallArguments",
        scopes="Block",
        binders={"ParamDecl": Binder("parameter", "parameter"), "VarDecl": Binder("variable", "IDENTIFIER")},
    ),
    "haskell": Grammar(
        names="variable constructor name operator module_id",
        comments="comment haddock",
        string_contents="string",
        strings="string",
        members="qualified",
        calls="apply",
        lambdas="lambda",
        scopes="match",
        binders={"patterns": Binder("parameter", "variable")},
    ),
    "hcl": Grammar(
        string_contents="template_literal",
        calls="function_call",
        argument_lists="function_arguments",
        suffixes="get_attr",
    ),
}
