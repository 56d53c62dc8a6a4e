"""Each front end, through its real client. Needs the wheel installed, and `oitin` on PATH."""

import pytest


@pytest.fixture
def anyio_backend():
    return "asyncio"
