import os

# The tests run side by side, and idle BLAS threads would spin against them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

from leastwise.web.application import create_app
from leastwise.web.serving.settings import Settings


@pytest.fixture(scope="session")
def client():
    return create_app(Settings()).test_client()


@pytest.fixture(scope="session")
def api(client):
    """The answer to a request that must have the given status."""

    def ask(calculator, status=200, **fields):
        response = client.post(f"/api/{calculator}", json=fields)
        assert response.status_code == status, response.text
        return response.json

    return ask
