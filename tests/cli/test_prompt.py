from prompt_toolkit.application import create_app_session
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from game import Console, Simulation
from game.cli.prompt import TreeCompleter, typed_lines


def typing(keys):
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        keyboard.send_text(keys)
        return list(typed_lines(Console(Simulation())))


def test_ctrl_c_drops_a_line_a_paste_is_several_and_ctrl_d_leaves():
    assert typing("oops\x03seed\r\x1b[200~say a\nsay b\x1b[201~\r\x04") == [
        "seed",
        "say a",
        "say b",
    ]


def test_the_terminal_uses_the_console_completer():
    [offer] = TreeCompleter(Console(Simulation())).get_completions(Document("tick fr"), None)
    assert (offer.text, offer.start_position) == ("freeze", -2)
