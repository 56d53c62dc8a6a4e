"""Each front end, through its real client. Needs the wheel installed, and `oitin` on PATH."""

import pytest


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """No test sees the maps of whoever runs it."""
    monkeypatch.setenv("OITIN_MAPS", str(tmp_path / "maps"))
    return tmp_path / "maps"


@pytest.fixture
def anyio_backend():
    return "asyncio"
