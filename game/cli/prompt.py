"""The terminal's line editor, on the same completer as the window's."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.patch_stdout import patch_stdout

from game.console import Console
from game.console.errors import printable
from game.paths import data_folder


class TreeCompleter(Completer):
    def __init__(self, console: Console) -> None:
        self.console = console

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        line = document.current_line_before_cursor
        start, words = self.console.complete(line)
        return [Completion(word, start - len(line)) for word in words]


def typed_lines(console: Console) -> Iterator[str]:
    """Each line that is typed or pasted, until Ctrl+D."""

    def advice() -> str:
        line = session.default_buffer.document.current_line
        mistake = console.check(line)
        return printable(str(mistake or console.hint(line) or "Tab lists the commands."))

    session = PromptSession[str](
        history=_history(),
        completer=TreeCompleter(console),
        complete_while_typing=False,
        bottom_toolbar=advice,
    )
    with suppress(EOFError):
        while True:
            with suppress(KeyboardInterrupt):
                with patch_stdout(raw=True):  # so that an autosave's message shows above it
                    typed = session.prompt(f"tick {console.sim.time}> ")
                yield from typed.splitlines()


def _history() -> History:
    path = data_folder() / "terminal-history.txt"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)
