"""The pure parts: words, categories and stack traces."""

import pytest

from rlm_lsp.ranking.pointers import frames_in
from rlm_lsp.syntax.categories import category_of
from rlm_lsp.syntax.outline import Outline
from rlm_lsp.syntax.terms import file_terms, read_lines
from rlm_lsp.syntax.words import terms_by_line, terms_of


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("parseHTTPHeaders", "pars http header parsehttphead"),
        ("parse_http_header", "pars http header parsehttphead"),
        ("URLs __init__ _", "url init"),
        ("404 0xDEADBEEF", "404"),
        ("“quoted”—word", "quot word"),
        ("配置文件load", "配置 置文 文件 load"),
    ],
)
def test_files_and_queries_give_the_same_terms(text, terms):
    assert terms_of(text) == terms_by_line(text)[0].split() == terms.split()


def test_only_a_line_feed_ends_a_line():
    lines, _ = terms_by_line("a/b\fc\u2028d\n\ne")
    assert [line.split() for line in lines.split("\n")] == [["a", "b", "c", "d"], [], ["e"]]


@pytest.mark.parametrize(
    ("category", "paths"),
    [
        ("source", "a.py src/latest.py src/Contest.java pkg/testing.py pkg/test/client.py"),
        ("source", "src/main/java/com/example/demo/App.java"),
        ("test", "tests/a.py test/a.py src/test/a.py pkg/test/test_a.py a_test.go a.spec.ts src/__tests__/a.js"),
        ("test", "src/FooTest.java App.Tests/Foo.cs conftest.py TESTS/A.PY src/test/java/com/example/App.java"),
        ("test", "App.Test/Foo.cs App.UnitTests/Foo.cs app/src/androidTest/Foo.kt regress/a.sh fuzz/a.c"),
        ("source", "models/regression/a.py fuzzy/a.py App.Latest/Foo.cs"),
        ("docs", "README a/NOTES.MD docs/conf.py manual.pdf"),
        ("example", "examples/a.py examples/README.md benches/a.rs"),
        ("vendored", "vendor/a/tests/a.go pkg/_vendor/a.py third_party/a.c"),
        ("generated", "a.min.js api_pb2.py api.pb.go dist/a.js"),
    ],
)
def test_categories(category, paths):
    assert {path: category_of(path) for path in paths.split()} == dict.fromkeys(paths.split(), category)


@pytest.mark.parametrize(
    ("trace", "innermost"),
    [
        ('File "a/b.py", line 1, in outer\nFile "C:\\my code\\c.py", line 2, in inner', ("c.py", 2, "inner")),
        ("a/b.py:1: in outer\na/c.py:2: in inner", ("c.py", 2, "inner")),
        ("  at Cart.inner (/app/c.js:2:7)\n  at async outer (file:///app/b.js:1:1)", ("c.js", 2, "inner")),
        ("\tat org.shop.Cart.inner(Cart.java:2)\n\tat org.shop.Main.main(Main.java:1)", ("Cart.java", 2, "inner")),
        ("a/c.rb:2:in 'Cart#inner'\nfrom a/b.rb:1:in `outer'", ("c.rb", 2, "inner")),
        ("main.inner()\n\t/app/c.go:2 +0x1d\nmain.main()\n\t/app/b.go:1 +0x2", ("c.go", 2, "")),
        ("thread 'main' panicked at src/c.rs:2:5:", ("c.rs", 2, "")),
        ("at Shop.Cart.Inner() in C:\\app\\Cart.cs:line 2", ("Cart.cs", 2, "")),
        ("#0 /app/c.php(2): inner()", ("c.php", 2, "")),
        ("https://example.invalid/shop/blob/main/a/c.py#L2", ("c.py", 2, "")),
    ],
)
def test_the_innermost_frame_comes_first(trace, innermost):
    frame = frames_in(trace.split("\n"))[0]
    assert (frame.parts[-1], frame.line, frame.function) == innermost


def test_a_file_gives_the_same_terms_whether_its_lines_are_prepared_or_not():
    text = "def QuerySets(query_set):\n\n    return 'naïve—café' + query_set\n"
    prepared, deferred = (file_terms("python", text, Outline(), often_ranked) for often_ranked in (True, False))
    assert read_lines(prepared.lines) == read_lines(deferred.lines)
    assert (prepared.length, prepared.bands) == (deferred.length, deferred.bands)
    assert set(prepared.words.split()) == set(deferred.words.split()) >= {"café", "query_set"}
