"""Errors meant for users: where, what is wrong, and what to do next."""


class ChatviewError(Exception):
    """A fault that the user can mend. The window and the command line show it without a traceback."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class ReadError(ChatviewError):
    """An input cannot be read."""


class WriteError(ChatviewError):
    """An output cannot be written."""


class UsageError(ChatviewError):
    """An option, setting or name is not one that chatview knows."""


class AnalysisError(ChatviewError):
    """An analyser could not finish."""
