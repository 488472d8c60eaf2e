"""What holds for every test: shared objects, a folder for stores, and the closing line."""

import os

import pytest

# See mk/test.mk.
os.environ.setdefault("OBJECT_CACHE", "build/objects")

LATER_MACHINES = ("unleashed", "unmatched", "hifive1-model")


def pytest_itemcollected(item):
    """A test that runs on several boards has QEMU's virt and HiFive1, so its other turns can wait.
    Tests of the Unleashed or the model alone stay in `make test`."""
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    if any(str(each).startswith(LATER_MACHINES) for each in parameters):
        item.add_marker(pytest.mark.slow)


# No test may read or write the user's own stores, nor meet those of another test.
@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors = (
            len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error")
        )
        print(f"{passed} passed, {failed + errors} failed")
