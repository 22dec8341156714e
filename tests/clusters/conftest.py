import contextlib

import pytest
from laptop import Laptop
from university import University


@pytest.fixture(scope="session")
def running_university(tmp_path_factory):
    with contextlib.closing(University(tmp_path_factory.mktemp("university"))) as university:
        yield university


@pytest.fixture
def university(running_university):
    yield running_university
    running_university.tidy()


@pytest.fixture
def laptop(tmp_path):
    return Laptop(tmp_path / "Zoë's laptop")


@pytest.fixture
def closing():
    with contextlib.ExitStack() as stack:
        yield lambda thing: stack.enter_context(contextlib.closing(thing))
