"""The topologies of docs/scaling.md. `make test-cluster` runs them."""

import pytest

# The plugins here import the harness before conftest.py has asked for this.
pytest.register_assert_rewrite("harness")
