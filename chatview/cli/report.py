"""`chatview report`."""


def report() -> None:
    raise NotImplementedError
