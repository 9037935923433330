"""The errors and warnings that input can cause."""


class LifeError(Exception):
    """Base of every error that Lifewright raises on purpose.

    >>> try:
    ...     lw.parse(".X.\\n.Q.")
    ... except lw.LifeError as error:
    ...     print(error)
    <text>:2:2: expected '.' or 'X', found 'Q'
    """


class InputError(LifeError, ValueError):
    """A value, or the content of a file, is wrong."""


class TooLargeError(InputError):
    """A job needs more memory than it may use."""


class PathError(LifeError, OSError):
    """A named file cannot be opened."""


class WriteError(LifeError, OSError):
    """A file was opened, but writing it failed."""


class CompileError(LifeError):
    """A kernel could not be compiled or loaded on this machine."""


class WorkerError(LifeError):
    """A cluster cannot be reached, or the processes that share a job keep failing."""


class LifeWarning(UserWarning):
    """The result is right, but something was ignored or could not be kept."""


def quoted(value: object) -> str:
    """Show a piece of input in a message: on one line, harmless to a terminal, and short."""
    longest = 40
    try:
        text = repr(value)
    except ValueError:  # An integer past Python's limit on digits.
        return "a huge number"
    return text if len(text) <= longest else text[: longest - 3] + "..."
