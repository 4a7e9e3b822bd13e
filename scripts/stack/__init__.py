"""A private Linklet stack on loopback, for `make run`, the tests and the benchmark."""
