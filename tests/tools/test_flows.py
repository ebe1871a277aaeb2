"""How a value or a call is followed through code, and how the lines on its way are cut down for a reply."""

import pytest

FILES = {
    "java/Config.java": """class Config {
    static final long DEFAULT_IDLE = 600;
    private long idle = DEFAULT_IDLE;

    long getIdle() {
        return idle;
    }

    void setIdle(long given) {
        if (given < 0) {
            throw new IllegalArgumentException();
        }
        this.idle = given;
    }
}
""",
    "java/Pool.java": """class Pool {
    void start(Config config) {
        long limit = Math.max(config.getIdle(), 1);
        log.debug("limit", limit);
        new Reaper(
            "reaper",
            limit,
            true
        );
    }
}
""",
    "java/Reaper.java": """class Reaper {
    private final long after;

    Reaper(String name, long after, boolean isEager) {
        this.after = after;
    }

    void sweep(Entry entry) {
        if (entry.age > after) {
            log.info("closing");
            entry.close();
        }
    }
}
""",
    "java/Filler.java": """class Filler implements Runnable {
    public void run() { open(); }
    void open() {}
}

class EagerFiller extends Filler {
    void wake(ExecutorService executor) { executor.submit(new Filler()); }
}
""",
    "site/options.py": "class Options:\n    idle_seconds: float\n",
    "site/worker.py": """class Worker:
    def __init__(
        self,
        idle_seconds=30,
    ):
        self.idle_seconds = idle_seconds

    def prune(self):
        time.sleep(self.idle_seconds)
""",
    "site/routes.py": "from .checks import check\n\ndef mount(app):\n    app.post('/check', check)\n",
    "site/alike.py": "".join(f"def {it}():\n    shared(1)\n" for it in "abc") + "def shared(n): ...\n",
    "Deep.cs": "namespace Mill.Grain.Store {\nclass Silo {\nvoid Fill() { Seal(); }\nvoid Seal() {}\n}\n}\n",
    "sacks.go": "package mill\n\ntype (\n\tBag struct{}\n\tSack struct{}\n)\n\nvar spare Sack\n",
    "java/Builder.java": """class Builder {
    int retries;
    int attempts;

    Builder retries(int count) {
        this.attempts = count;
        return this;
    }

    void build() {
        Thread.sleep(
            attempts * 10
        );
    }
}
""",
    "bell.go": """package mill

type Bell struct{ listeners []func() }

func (b *Bell) Listen(listener func()) { b.listeners = append(b.listeners, listener) }

func (b *Bell) Ring() {
	for _, listener := range b.listeners {
		listener()
	}
}

func Hang(b *Bell) { b.Listen(Rest) }

func Rest() {}
""",
    "site/jobs.py": """class Job:
    def postpone(self): ...

@app.job
def tidy(): ...

tidy.postpone()

def job(function) -> Job: ...

@job
def sweep(): ...

sweep.postpone()
""",
    "web/pipe.ts": "class Pipe<A, B> {\n  pair(): Pipe<Pipe<A, B>, Pipe<B, A>> { return null!; }\n  end() {} }\n"
    + f"new Pipe<number, string>(){'.pair()' * 21}.end();\n",
    "tap.rs": "impl Pour for std::fs::File {\n    fn pour(&self) { self.pour() }\n}\n",
    "tuning.md": "Raise idle_seconds.\n",
    "site/icons.py": "from . import loader\ndef save():\n    load_icon()\ndef load_icon():\n    loader.load_icon()\n",
    "site/loader.py": "def load_icon():\n    pass\n",
    "web/app.js": "export function paint() {}\npaint();\n",
    "web/bundle.min.js": "".join(f"f{n}();" + "a.paint();a.load_icon();" * 200 + "\n" for n in range(9)),
    "site/settings.py": 'import os\n\nSKIP_CHECKS = os.getenv(\n    "SITE_SKIP",\n    False,\n)\n',
    "site/checks.py": '''import logging

from django.conf import settings


def check(url):
    """Refuses what is no address.

    More words.
    """
    if settings.SKIP_CHECKS:  # For tests.
        return

    # Now for real.
    logging.info("checking %s", url)
    if url.is_local:
        pass
    else:
        try:
            fetch(
                url,
                retries=2,
            )
        except OSError:
            report(url)


def fetch(url, retries): ...


def report(url): ...


def run():
    Task().run()


class Task:
    def run(self):
        report("")
''',
    "go.mod": "module mill\n",
    "pool.go": """package mill

type Pool struct {
	jobs  chan int
	names []string
}

func (p *Pool) Push(job int) {
	p.jobs <- job
}

func (p *Pool) Name(name string) {
	p.names = append(p.names, name)
}

func (p *Pool) Drain() {
	for job := range p.jobs {
		Grind(job, p.names)
	}
}

func Grind(job int, names []string) {}
""",
    "notes.md": "# Notes\n\nAs they are.\n",
}


@pytest.fixture(scope="module")
def agent(shared_product):
    with shared_product.agent(shared_product.project(FILES)) as agent:
        yield agent


def test_a_value_comes_with_its_default(agent):
    assert agent.call("rlm_refs", symbol="Config.idle").split("\n")[1:3] == [
        "  L3: private long idle = DEFAULT_IDLE;",
        "  L2: static final long DEFAULT_IDLE = 600;",
    ]


def test_depth_follows_a_value_through_a_getter_a_local_a_parameter_and_a_field(agent):
    default, effect = agent.call("rlm_refs", symbol="Config.idle", depth=2).split("== where it takes effect")
    assert "static final long DEFAULT_IDLE = 600;" in default
    assert "Config.setIdle L10: if (given < 0) { throw new IllegalArgumentException();" in effect
    assert "Reaper.sweep L9: if (entry.age > after) { … entry.close();" in effect


def test_minified_code_is_counted_and_only_for_its_own_language(agent):
    assert agent.call("rlm_refs", symbol="paint").endswith("bundle.min.js\n  (top level) L1 L2 L3 L4 L5 L6 L7 L8 +1")
    text = agent.call("rlm_refs", symbol="load_icon")
    assert "bundle" not in text and "outside this path" not in text


def test_a_chain_crosses_an_executor(agent):
    assert "Filler.run java/Filler.java L2-2 (job)" in agent.call("rlm_trace", symbol="wake", to="open")


def test_a_chain_goes_on_from_a_wrapper_to_its_namesake(agent):
    assert agent.call("rlm_trace", symbol="save", to="load_icon").endswith("load_icon site/loader.py L1-2")


def test_a_bare_name_also_means_an_attribute_and_gives_its_default(agent):
    text = agent.call("rlm_refs", symbol="idle_seconds")
    assert "site/worker.py L4: idle_seconds=30" in text
    assert "Worker.prune L9: time.sleep(self.idle_seconds)" in text
    assert text.endswith('Docs: 1 file.\nFor the docs: rlm_grep(pattern="idle_seconds")')


def test_callers_with_the_same_line_share_a_row(agent):
    assert agent.call("rlm_refs", symbol="alike.py::shared").endswith("\n  a L2; b L4; c L6: shared(1)")


def test_namespaces_are_left_off_a_name_that_has_its_place(agent):
    assert agent.call("rlm_trace", symbol="Fill", to="Seal").startswith("Silo.Fill Deep.cs L3-3")


def test_a_chain_can_start_at_a_route(agent):
    lines = agent.call("rlm_trace", symbol="/check", to="report").split("\n")
    assert lines[:2] == ["site/routes.py L4: app.post('/check', check)", "check site/checks.py L6-25"]


def test_a_chain_can_end_at_a_call_of_a_library(agent):
    assert agent.call("rlm_trace", symbol="/check", to="logging.info").endswith(
        '  15: logging.info("checking %s", url)'
    )
    assert agent.call("rlm_trace", symbol="mount", to="logging.info").split("\n")[-2].startswith("check site/checks.py")


def test_a_value_is_followed_through_a_builders_method(agent):
    assert "Builder.build L12: Thread.sleep(attempts * 10)" in agent.call("rlm_refs", symbol="retries", depth=2)


def test_a_chain_crosses_a_typed_list_of_callbacks(agent):
    assert agent.call("rlm_trace", symbol="Ring", to="Rest").endswith("Rest bell.go L15-15 (callback)")


def test_a_member_of_a_decorated_function_is_not_ruled_out(agent):
    sure, possible = agent.call("rlm_refs", symbol="Job.postpone").split("== possible")
    assert "sweep.postpone()" in sure and "tidy.postpone()" in possible


def test_type_arguments_that_double_at_each_link_of_a_chain(agent):
    assert "(top level) L4" in agent.call("rlm_refs", symbol="Pipe.end")


def test_a_traits_method_that_seems_to_call_itself_is_in_doubt(agent):
    assert agent.call("rlm_refs", symbol="pour").startswith("pour: 0 uses, 1 possible")


def test_a_drill_finds_an_inherited_method(agent):
    assert agent.call("rlm_drill", symbol="EagerFiller.open") == "java/Filler.java Filler.open L3-3\n    void open() {}"


def test_a_constant_that_a_framework_serves_is_not_ruled_out(agent):
    text = agent.call("rlm_refs", symbol="SKIP_CHECKS", depth=2)
    assert '  L3: SKIP_CHECKS = os.getenv("SITE_SKIP", False' in text
    assert "  check L11: if settings.SKIP_CHECKS: return" in text


def test_a_variable_of_the_environment_is_followed_from_its_text(agent):
    assert "check L11: if settings.SKIP_CHECKS: return" in agent.call("rlm_refs", symbol="SITE_SKIP", depth=2)


def test_a_step_of_a_chain_has_its_condition(agent):
    assert agent.call("rlm_trace", symbol="check", to="fetch").split("\n")[1:3] == [
        "  16: if url.is_local: … else",
        "  20: fetch(url, retries=2)",
    ]
    assert "  24: except OSError:\n  25: report(url)" in agent.call("rlm_trace", symbol="check", to="report")


def test_a_chain_starts_at_the_function_of_just_that_name(agent):
    assert agent.call("rlm_trace", symbol="run", to="report").startswith("run site/checks.py")


def test_a_chain_crosses_a_channel_and_no_other_shared_field(agent):
    assert "Pool.Drain pool.go L16-20 (queue: Pool.jobs)" in agent.call("rlm_trace", symbol="Push", to="Grind")
    assert agent.call("rlm_trace", symbol="Pool.Name", to="Grind").startswith("No call chain")


def test_a_brief_drill_has_a_numbered_line_for_each_statement(agent):
    assert agent.call("rlm_drill", symbol="check", brief=True).split("\n") == [
        "site/checks.py check L6-25",
        "6:def check(url):",
        "11: if settings.SKIP_CHECKS:",
        "12:  return",
        "16: if url.is_local:",
        "17:  pass",
        "18: else:",
        "19:  try:",
        "20:   fetch(url, retries=2)",
        "24:  except OSError:",
        "25:   report(url)",
    ]


def test_a_brief_drill_leaves_prose_as_it_is(agent):
    assert agent.call("rlm_drill", path="notes.md", symbol="Notes", brief=True).endswith("# Notes\n\nAs they are.")


def test_the_name_of_one_file_will_do_for_its_path(agent):
    assert agent.call("rlm_drill", path="Reaper.java", symbol="L2-2").startswith("java/Reaper.java")
    assert agent.call("rlm_map", path="Reaper.java").startswith("java/Reaper.java")
