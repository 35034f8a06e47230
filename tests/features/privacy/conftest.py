from tests.watching import podium  # noqa: F401
