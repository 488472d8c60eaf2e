"""Options of `make suite`, and the closing line of `make test`."""


def pytest_addoption(parser):
    parser.addoption("--program", default="", help="the one C test program to run")
    parser.addoption("--on", default="", help="the one machine to run it on")
    parser.addoption("--only", default="", help="the one test in it to run")


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors = (
            len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error")
        )
        print(f"{passed} passed, {failed + errors} failed")
