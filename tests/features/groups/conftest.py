from tests.features.watch.test_watch import podium  # noqa: F401
