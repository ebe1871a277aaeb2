"""A name that very many C files define is looked up only through the includes."""

from rlm_lsp.analysis.program import program_of
from rlm_lsp.base.settings import load_settings
from rlm_lsp.languages.cpp.namespaces import MAX_DEFINING_FILES
from rlm_lsp.resolve.values import candidates_in
from rlm_lsp.workspace.workspace import Workspace


def test_a_common_name_reaches_its_body_without_reading_its_namesakes(product):
    drivers = {f"drivers/d{n}.c": f"int probe(void) {{ return {n}; }}\n" for n in range(MAX_DEFINING_FILES + 1)}
    own = {
        "pump.h": "int probe(void);\n",
        "valve.c": '#include "pump.h"\nint probe(void) { return 0; }\n',
        "main.c": '#include "pump.h"\nint main(void) { return probe(); }\n',
    }
    root = product.project(drivers | own)
    with Workspace(root, load_settings(root)) as workspace, program_of(workspace) as program:
        (call,) = program.file("main.c").nodes_with_text("probe")
        found = candidates_in(program.resolve(call))
        assert [(body.declaration.file.path, body.is_certain) for body in found] == [("valve.c", True)]
        assert program.bytes_read == sum(map(len, own.values()))
