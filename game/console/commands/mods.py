"""Commands about mods."""

from game.console.console import Console
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.errors import RefusalError
from game.modding import loading
from game.modding.errors import ModError
from game.modding.registry import REGISTRY
from game.sim.history.reloading import with_present_mods


@command("mods")
def list_mods(console: Console) -> str:
    """List the mods with what each declares, and any that this world uses and lacks."""
    declared: dict[str, list[str]] = {}
    for one in REGISTRY.declared.values():
        declared.setdefault(one.mod, []).append(f"{one.kind} {one.name}")
    lines = [f"{mod}: {', '.join(parts)}" for mod, parts in declared.items()]
    text = "\n".join([*lines, *console.sim.missing_mods])
    return Reply(text or "No mod is loaded. Start the game with --mod FILE.", mods=declared)


@command("reload", one_step=False)
def reload(console: Console) -> str:
    """Run the mods' files again, and let time go on if a mod's mistake had frozen it.

    If the world has used one of them its history begins anew, since the past must not be replayed
    with other code. If a file has a mistake, all stays as it was.
    """
    sim = console.sim
    state, before = sim.state, REGISTRY.declared
    try:
        with loading.all_or_none():
            names = loading.reload()
            with_present_mods(state, before)  # to refuse a change that this world cannot take
    except RefusalError as refusal:
        raise ModError(f"{refusal}\nNothing was reloaded.") from refusal.__cause__
    lines = [f"Reloaded {', '.join(names)}." if names else "No mod has a file to reload."]
    if sim.state is not state:
        lines[0] += f" The history now begins at tick {sim.time}."
    if sim.is_stopped_by_mod:
        sim.clock.frozen = sim.is_stopped_by_mod = False
        lines[0] += " Time runs again."
    return Reply("\n".join([*lines, *sim.missing_mods]), mods=names)
