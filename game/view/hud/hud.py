"""Paints the crosshair, the hints, the clock's status and F3's figures over the world."""

import time
from statistics import fmean

from game.console.wording import counted
from game.sim.gamerules import SPONGE_MODELS
from game.view.client.client import Client
from game.view.client.hints import HINTS, worded
from game.view.client.inspector import Search
from game.view.hud.hotbar import SLOT, paint_hotbar, paint_icon, title_of
from game.view.hud.loading import paint_glider, paint_progress
from game.view.hud.message_log import paint_recent
from game.view.input.key_bindings import label
from game.view.ui.canvas import Canvas, Point, Rect
from game.view.ui.theme import (
    BODY,
    DIM,
    GLASS,
    GOLD,
    INK,
    SHADOW,
    SMALL,
    SMOKE,
    TIDE,
    WHITE,
    Colour,
    Font,
    depth_colour,
)

TOAST_SECONDS = 3
PROGRESS_DELAY = 0.2  # seconds; a command done sooner shows no progress
_FIGURES = Font(14, mono=True)


def paint_hud(canvas: Canvas, client: Client, figures: list[str]) -> None:
    area = canvas.area
    _paint_crosshair(canvas)
    paint_hotbar(canvas, client)
    _paint_tally(canvas, client)
    room = Rect(10, area.height * 0.55, min(area.width - 20, 820), area.height * 0.45 - SLOT - 56)
    paint_recent(canvas, client.messages, room)
    if prompt := _prompt(client):
        paint_pill(canvas, (area.middle[0], area.middle[1] + 44), prompt, font=Font(14))
    top = 10 if area.width > 1100 else 48  # in a narrow window, below the status
    card = Rect(area.right - 290, top, 280, 126)
    if figures:
        _paint_figures(canvas, figures, top)
    if client.inspector.replay:
        _paint_replay(canvas, client.inspector.replay, card)
    else:
        paint_hint(canvas, client, card)


def paint_notices(canvas: Canvas, client: Client, shows_status: bool, is_recording: bool) -> None:
    """Paint what shows over every screen."""
    area, toast = canvas.area, client.messages.toast
    if shows_status:
        _paint_status(canvas, client)
    if time.monotonic() - toast.time < TOAST_SECONDS:
        paint_pill(canvas, (area.middle[0], area.bottom - SLOT - 34), toast.text)
    if is_recording:
        canvas.fill(Rect(10, area.bottom - 24, 14, 14), (235, 60, 50, 255), 7)


def paint_pill(
    canvas: Canvas, middle: Point, text: str, colour: Colour = INK, font: Font = BODY
) -> None:
    text = canvas.shortened(text, canvas.area.width - 44, font)
    pill = Rect(*middle, 0, 0).centered(canvas.width_of(text, font) + 24, font.size + 12)
    canvas.fill(pill, SMOKE, pill.height / 2)
    canvas.text(middle, text, colour, font, "center")


def _paint_status(canvas: Canvas, client: Client) -> None:
    """If time is not running as usual, say why."""
    sim, keys, x = client.sim, client.settings.keys, canvas.area.middle[0]
    if (job := client.commands.job) and client.busy_seconds > PROGRESS_DELAY:
        doing, done, total = job.progress
        paint_pill(
            canvas, (x, 26), f"{doing:.40}…{f' {done:,}' if done else ''}   Esc cancels", GOLD
        )
        paint_progress(
            canvas, Rect(x - 120, 46, 240, 6), done / total if total else client.busy_seconds % 1
        )
    elif client.awaits_kernels:
        paint_pill(canvas, (x, 26), "Time waits while more kernels compile, this once", GOLD)
    elif client.is_rewinding:
        end = "" if sim.ticks_kept else ", the oldest kept"
        paint_pill(canvas, (x, 26), f"Rewinding: tick {sim.time:,}{end}", GOLD)
    elif sim.clock.frozen:
        how = f"{label(keys['step'])} steps, {label(keys['freeze'])} runs"
        paint_pill(canvas, (x, 26), f"Frozen at tick {sim.time:,}: {how}", GOLD)


def paint_hint(canvas: Canvas, client: Client, room: Rect) -> None:
    """Paint the current hint in a card at the top of `room`."""
    if not (client.settings.hints and (hint := client.hints.current)):
        return
    text = worded(hint, client.settings.keys, client.interaction.nearest_panel())
    aside = 56 if hint.step == "draw" else 0
    lines = canvas.wrapped(text, room.width - 28 - aside, Font(14))
    card = room._replace(height=max(48 + 20 * len(lines), 44 + aside))
    canvas.fill(card, GLASS, 8)
    canvas.text((card.x + 14, card.y + 22), hint.title, TIDE)
    step = f"{HINTS.index(hint) + 1} of {len(HINTS)}"
    canvas.text((card.right - 14, card.y + 22), step, DIM, SMALL, "right")
    for number, line in enumerate(lines):
        canvas.text((card.x + 14, card.y + 46 + 20 * number), line, INK, Font(14))
    if aside:
        paint_glider(canvas, Rect(card.right - 62, card.y + 40, 48, 48))


def figures_of(client: Client, frame_rate: float, counts: dict[str, int]) -> list[str]:
    """The lines that F3 shows."""
    sim, player, hit = client.sim, client.sim.player, client.interaction.hit
    x, y, z = player.position
    cell, overlay = client.interaction.first_in_sight(), client.inspector.overlay or "none"
    return [
        f"{frame_rate:.0f} frames a second",
        f"Position {x:.3f} {y:.3f} {z:.3f}",
        f"Block    {player.block}",
        f"Chunk    {' '.join(map(str, player.block.chunk))}",
        f"Facing   {player.facing.name.lower()} ({player.yaw:.1f} / {player.pitch:.1f})",
        f"Target   {f'{sim.get(hit.block)} at {hit.block}' if hit else 'nothing'}",
        f"Liquid   {sim.get(cell) if cell and not (hit and cell == hit.block) else 'none'}",
        f"Tick     {sim.time:,}, {fmean(client.tick_times) * 1000:.2f} ms each",
        f"Pending  {counted(sim.booked, 'scheduled tick')}, {sim.world.awake_count:,} awake",
        f"Drawn    {', '.join(f'{count:,} {what}' for what, count in counts.items())}",
        f"Overlay  {overlay} ({label(client.settings.keys['overlay'])})",
    ]


def _prompt(client: Client) -> str:
    """The text under the crosshair: what a click would do, or why nothing can be seen."""
    interaction, keys, preview = client.interaction, client.settings.keys, client.inspector.preview
    if block := interaction.block_around_eyes():
        return f"You are inside a block: {title_of(block.name)}. Break it, or /tp out."
    if interaction.sign and interaction.sign.command:
        return f"{label(keys['sign'])} tries its command"
    if interaction.panel:
        return f"{label(keys['use'])} to draw on {interaction.panel.name}"
    if preview and preview.cells:
        return f"Would absorb {len(preview.cells):,}"
    return ""


def _paint_crosshair(canvas: Canvas) -> None:
    for colour, edge in ((SHADOW, 2), (WHITE, 0)):
        canvas.fill(canvas.area.centered(16 + edge, 2 + edge), colour)
        canvas.fill(canvas.area.centered(2 + edge, 16 + edge), colour)


def _paint_tally(canvas: Canvas, client: Client) -> None:
    for number, (name, count) in enumerate(list(client.sim.player.tally.items())[-6:]):
        width = canvas.width_of(f"{count:,}") + 50
        row = Rect(canvas.area.right - 10 - width, canvas.area.bottom - 42 - 36 * number, width, 32)
        canvas.fill(row, GLASS, 6)
        paint_icon(canvas, row._replace(width=38), client.sim.blocks, name, 24)
        canvas.text((row.x + 38, row.middle[1]), f"{count:,}")


def _paint_figures(canvas: Canvas, lines: list[str], top: float) -> None:
    width = max(canvas.width_of(line, _FIGURES) for line in lines)
    canvas.fill(Rect(10, top, width + 20, 18 * len(lines) + 14), GLASS, 6)
    for number, line in enumerate(lines):
        canvas.text((20, top + 16 + 18 * number), line, INK, _FIGURES)


def _paint_replay(canvas: Canvas, search: Search, card: Rect) -> None:
    canvas.fill(card, GLASS, 8)
    canvas.text((card.x + 14, card.y + 22), f"The sponge's search: {search.model}", TIDE)
    newest = search.cells[search.count - 1]
    queue = f"{newest.waiting} in the queue" if search.model in SPONGE_MODELS else "as a mod chose"
    queue = "no queue: it scans a cube" if search.model == "cube" else queue
    canvas.text((card.x + 14, card.y + 46), f"Taken {search.count:,} of {len(search.cells):,}")
    canvas.text((card.x + 14, card.y + 68), f"Depth {newest.depth}, {queue}", INK, Font(14))
    depths = sorted({cell.depth for cell in search.cells})[:12]
    for number, depth in enumerate(depths):
        swatch = Rect(card.x + 14 + number * 21, card.y + 90, 19, 22)
        canvas.fill(swatch, depth_colour(depth), 3)
        canvas.text(swatch.middle, str(depth), (0, 0, 0, 255), Font(12), "center")
