"""The test commands that `changes` prints, given to the real runners.

In each project an edit turns `n + 1` into `n + 2`. The command must fail after it, and pass before it.
"""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.product import write_files
from tests.support.repositories import repository

RUNNERS = Path(os.environ.get("RLM_TEST_RUNNERS", "")).absolute()
needs_runners = pytest.mark.skipif(
    "RLM_TEST_RUNNERS" not in os.environ, reason="RLM_TEST_RUNNERS is not set to the DIR of .ci/install-runners DIR"
)

PYTHON = "def weigh(n):\n    return n + 1\n"
PYTEST = {
    "api/setup.cfg": "[tool:pytest]\n",
    "api/manage.py": "",
    "api/scale.py": PYTHON,
    "api/tests/base.py": (
        "from scale import weigh\n\n\nclass Checks:\n    def test_it(self):\n        assert weigh(1) == 2\n"
    ),
    "api/tests/test_small.py": "from base import Checks\n\n\nclass TestSmall(Checks): ...\n",
    "api/tests/[id]/test_page.py": "import scale\n\n\ndef test_page():\n    assert scale.weigh(1) == 2\n",
}
DJANGO = {
    "site/manage.py": (
        "import os\nfrom django.core.management import execute_from_command_line\n\n"
        "os.environ['DJANGO_SETTINGS_MODULE'] = 'settings'\nexecute_from_command_line()\n"
    ),
    "site/settings.py": "INSTALLED_APPS = ['shop']\n",
    "site/shop/__init__.py": "",
    "site/shop/scale.py": PYTHON,
    "site/shop/tests.py": (
        "from django.test import SimpleTestCase\nfrom shop.scale import weigh\n\n\n"
        "class Checks:\n    def test_weighs(self):\n        self.assertEqual(weigh(1), 2)\n\n\n"
        "class Small(Checks, SimpleTestCase): ...\n"
    ),
}

JS_TESTS = """
it.each([[1, 2]])("takes %i to %i", (a, b) => { expect(weigh(a)).toBe(b); });
it('doesn\\'t  fail', () => { expect(weigh(1)).toBeGreaterThan(0); });
"""
JEST = {
    "package.json": '{"devDependencies": {"jest": "^30"}}',
    "app/scale.js": "function weigh(n) { return n + 1; }\nmodule.exports = { weigh };\n",
    "app/(shop)/[id]/page.test.js": 'const { weigh } = require("../../scale");' + JS_TESTS,
}
JEST_WITH_SETTINGS = {
    "package.json": '{"scripts": {"test": "jest --config unit.json"}}',
    "unit.json": '{"globals": {"TWO": 2}}',
    "scale.js": JEST["app/scale.js"],
    "__tests__/small.js": (
        'const { weigh } = require("../scale");\nit.each([1])("takes %i", (n) => expect(weigh(n)).toBe(TWO));'
    ),
}
VITEST = {
    "package.json": '{"devDependencies": {"jest": "^30"}}',
    "web/package.json": '{"type": "module", "scripts": {"test": "vitest"}}',
    "web/vitest.config.js": "export default { test: { globals: true } };\n",
    "web/app/scale.ts": "export function weigh(n: number) { return n + 1; }\n",
    "web/app/(shop)/[id]/page.test.ts": 'import { weigh } from "../../scale";' + JS_TESTS,
}

GO_CHECK = (
    'package scale\n\nimport "testing"\n\nfunc testWeighs(t *testing.T) {\n\tif Weigh(1) != 2 {\n\t\tt.Fail()\n\t}\n}\n'
)
GO = {
    "api/go.mod": "module example.test/shop\n\ngo 1.21\n",
    "api/scale/scale.go": "package scale\n\nfunc Weigh(n int) int { return n + 1 }\n",
    "api/scale/scale_test.go": "//go:build slow && !short\n\n"
    + GO_CHECK
    + "\nfunc TestSmall(t *testing.T) { testWeighs(t) }\n",
}
GO_SUITE = GO | {
    "api/scale/scale_test.go": GO_CHECK.replace("testWeighs", "(s *Suite) TestWeighs")
    + "\nfunc TestOther(t *testing.T) {}\n",
    "api/scale/suite_test.go": (
        'package scale\n\nimport (\n\t"reflect"\n\t"testing"\n)\n\ntype Suite struct{}\n\n'
        "func TestSuite(t *testing.T) {\n"
        "\treflect.ValueOf(&Suite{}).Method(0).Call([]reflect.Value{reflect.ValueOf(t)})\n}\n"
    ),
}

RUST = "pub fn weigh(n: u8) -> u8 {\n    n + 1\n}\n"
CRATE = {"shop/Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n\n[features]\nslow = []\n'}
CARGO = CRATE | {
    "shop/src/lib.rs": RUST,
    "shop/tests/all/main.rs": "mod weights;\n",
    "shop/tests/all/weights.rs": (
        '#![cfg(feature = "slow")]\n\n#[test]\nfn small() {\n    assert_eq!(shop::weigh(1), 2);\n}\n'
    ),
}
CARGO_BINARY = CRATE | {
    "shop/src/lib.rs": "",
    "shop/src/main.rs": "mod scale;\n\nfn main() {}\n",
    "shop/src/scale.rs": RUST
    + "\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn small() {\n        assert_eq!(super::weigh(1), 2);\n    }\n}\n",
}


@pytest.fixture(scope="module")
def runner_settings(tmp_path_factory):
    folders = [RUNNERS / "toolchains/bin", Path(shutil.which("node") or "").parent]
    return folders, {
        "GOCACHE": str(tmp_path_factory.mktemp("go")),
        "GOFLAGS": "-vet=off",
        "GOTOOLCHAIN": "local",
        "CGO_ENABLED": "0",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "CARGO_NET_OFFLINE": "true",
        "npm_config_offline": "true",
    }


def printed_commands(product, files):
    root = repository(product, files | {".gitignore": "node_modules\n"})
    write_files(root, {path: text.replace("n + 1", "n + 2") for path, text in files.items()})
    found = product.data(root, "changes")
    return root, found["text"].partition("a lead and no proof")[2].partition("\n")[2], found["commands"]


@pytest.mark.parametrize(
    ("files", "failure"),
    [
        pytest.param(PYTEST, "2 failed", id="pytest"),
        pytest.param(DJANGO, "FAILED (failures=1)", id="django"),
        pytest.param(JEST, "1 failed, 1 passed", id="jest", marks=needs_runners),
        pytest.param(JEST_WITH_SETTINGS, "1 failed", id="jest-with-settings", marks=needs_runners),
        pytest.param(VITEST, "1 failed | 1 passed", id="vitest", marks=needs_runners),
        pytest.param(GO, "FAIL: TestSmall", id="go", marks=needs_runners),
        pytest.param(GO_SUITE, "FAIL: TestSuite", id="go-suite", marks=needs_runners),
        pytest.param(CARGO, "0 passed; 1 failed", id="cargo", marks=needs_runners),
        pytest.param(CARGO_BINARY, "0 passed; 1 failed", id="cargo-binary", marks=needs_runners),
    ],
)
def test_the_printed_command_fails_only_after_the_edit(product, runner_settings, files, failure):
    root, text, [command] = printed_commands(product, files)
    folders, settings = runner_settings
    env = settings | {"PATH": os.pathsep.join(map(str, [product.scripts, *folders, os.defpath])), "NO_COLOR": "1"}
    if "package.json" in files:
        (root / "node_modules").symlink_to(RUNNERS / "node/node_modules")
    broken = product.run(root, "-ec", text, command="sh", **env)
    assert broken.returncode and failure in broken.stdout + broken.stderr, (text, broken)
    write_files(root, files)
    program, *arguments = command["arguments"]
    mended = product.run(root / command["folder"], *arguments, command=program, **env)
    assert mended.returncode == 0, (command, mended)


JAVA = {
    "core/src/main/java/Scale.java": "class Scale {\n  static int weigh(int n) { return n + 1; }\n}\n",
    "core/src/test/java/Checks.java": "abstract class Checks {\n  @Test\n  void adds() { Scale.weigh(1); }\n}\n",
    "core/src/test/java/SmallTest.java": "class SmallTest extends Checks {}\n",
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            JAVA | {"pom.xml": "<project/>\n", "core/pom.xml": "<project/>\n"},
            "mvn test -pl core -am -Dsurefire.failIfNoSpecifiedTests=false -Dtest=SmallTest*,Checks*",
        ),
        (JAVA | {"gradlew": "", "core/build.gradle": ""}, "./gradlew -p core test --tests SmallTest* --tests Checks*"),
    ],
)
def test_the_commands_for_runners_that_are_not_installed(product, files, expected):
    [command] = printed_commands(product, files)[2]
    assert " ".join(command["arguments"]) == expected
