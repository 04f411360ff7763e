"""`chatview save`."""


def save() -> None:
    raise NotImplementedError
