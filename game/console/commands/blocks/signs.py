"""Commands about signs."""

from game.console.console import Console
from game.console.errors import CommandError
from game.console.parsing.arguments import Choice, Known, Maybe, Name, Rest, Text
from game.console.parsing.context import Context
from game.console.parsing.places import POSITION
from game.console.parsing.reader import Reader
from game.console.parsing.tree import Reply
from game.console.registry import command, parse
from game.sim.actions.signs import AddSign, RemoveSign
from game.sim.coords import BlockPos
from game.sim.panels.geometry import RIGHTWARD
from game.sim.signs import LONGEST, Sign


class CommandLine(Rest):
    """Another command, which is checked now and run later."""

    examples = ("seed", "panel reset life", "setblock ~ ~ ~ water")

    def read(self, reader: Reader) -> str:
        first, line = reader.index, super().read(reader)
        if len(line.removeprefix("/")) > LONGEST["command"]:
            message = f"A sign's command is one line of at most {LONGEST['command']} characters."
            raise reader.error(message, first)
        try:
            _check_for_later(line, reader.context)
        except CommandError as error:
            start = reader.matches[first].start()
            span = start + error.span[0], start + error.span[1]
            message = f"The sign's command would be refused. {error.message}"
            raise CommandError(message, reader.line, span) from None
        return line


def _check_for_later(line: str, context: Context) -> None:
    """Refuse a line that could not run even with the panels and files that it names."""
    later = context.on(context.sim)
    later.selection = context.sim.player.block, context.sim.player.block
    reader = Reader(later, line)
    reader.is_for_later = True
    parse(reader)


@command(
    "sign add",
    Name("NAME"),
    POSITION,
    Choice(*RIGHTWARD),
    Text("TITLE"),
    Maybe(Text("TEXT"), ""),
    Maybe(CommandLine("COMMAND"), ""),
)
def add_sign(
    console: Console, name: str, at: BlockPos, facing: str, title: str, text: str, line: str
) -> str:
    """Put up a sign that is read from one side. Its title and its text go in double quotes.

    The rest of the line is a command for the reader to try. It is checked now, though a panel or
    a file that it names may come later. It never runs by itself.
    """
    console.sim.apply(AddSign(Sign(name, at, facing, title, text, line.removeprefix("/"))))
    return f"Put up the sign {name} at {at}."


@command("sign remove", Known("NAME", "sign", lambda reader: reader.context.sim.signs))
def remove_sign(console: Console, name: str) -> str:
    """Take a sign down."""
    console.sim.apply(RemoveSign(name))
    return f"Took down the sign {name}."


@command("sign list")
def list_signs(console: Console) -> str:
    """List the signs, with their places and their commands."""
    signs = sorted(console.sim.signs.values())
    text = "\n".join(map(_described, signs)) or "There are no signs."
    return Reply(text, signs=[sign._asdict() for sign in signs])


def _described(sign: Sign) -> str:
    to_try = f" /{sign.command}" if sign.command else ""
    return f'{sign.name}: "{sign.title}" at {sign.position}{to_try}'
