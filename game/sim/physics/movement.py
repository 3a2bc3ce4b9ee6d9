"""One step of the player, by Minecraft's numbers. Lengths are in blocks and times in ticks."""

import math
from typing import NamedTuple

from game.sim.coords import BOTTOM, TOP
from game.sim.physics.collision import Size, X, Y, Z, fits, move
from game.sim.physics.currents import SHALLOW, immerse, stilled
from game.sim.physics.nearby_blocks import NearbyBlocks, Readable, Vector, nearby_blocks
from game.sim.physics.player import POSES, WIDTH, Player
from game.sim.physics.trigonometry import hypot, sin_cos

GRAVITY = 0.08
JUMP = 0.42  # reaches 1.2522 blocks
JUMP_REPEAT = 10
STEP_HEIGHT = 0.6
SLIP = 0.6  # of all ground
FASTEST = 32.0  # along one axis, which bounds the blocks that a step reads
LOWEST, HIGHEST = BOTTOM - 32.0, TOP + 193.0  # the void ends, and so does the sky

_SIZES = {name: Size(WIDTH / 2, pose.height) for name, pose in POSES.items()}


class Controls(NamedTuple):
    """The keys held during one step."""

    forward: float = 0.0  # -1 to 1
    right: float = 0.0
    jump: bool = False  # also rise, in flight or in liquid
    sneak: bool = False  # also sink
    sprint: bool = False


class MotionRules(NamedTuple):
    """How a body moves in something: `thrust` comes before the move, and the rest after."""

    thrust: float
    level_drag: float
    upright_drag: float
    sinking: float


def step(player: Player, world: Readable, controls: Controls) -> None:
    """Move the player on by a twentieth of a second."""
    player.previous = player.position
    vx, vy, vz = (min(max(speed, -FASTEST), FASTEST) for speed in player.velocity)
    around = _within_a_step(world, player.position, (vx, vy, vz))
    water, lava, pushed = immerse(around, player.position, _SIZES[player.pose], (vx, vy, vz))
    if player.flying:
        water, lava, pushed = 0.0, 0.0, (vx, vy, vz)
    player.velocity = stilled(pushed)
    _choose_gait(player, around, controls, water)
    _rise_or_sink(player, controls, water, lava)
    medium = _medium(player, water, lava)
    _accelerate(player, controls, medium.thrust, crawling=not water)
    bumped = _advance(player, around, controls.sneak)
    vx, vy, vz = player.velocity
    vy = vy * medium.upright_drag - medium.sinking
    if bumped and (water or lava) and _bank_is_low(player, around, vy):
        vy = 0.3
    player.velocity = vx * medium.level_drag, vy, vz * medium.level_drag
    player.sprinting &= not bumped
    player.flying &= not (player.on_ground and controls.sneak)
    _keep_in_bounds(player)


def _within_a_step(world: Readable, position: Vector, velocity: Vector) -> NearbyBlocks:
    """All the blocks that the body can touch, whatever keys are held."""
    low = [at - abs(speed) - 1 for at, speed in zip(position, velocity)]
    high = [at + abs(speed) + room for at, speed, room in zip(position, velocity, (1, 3, 1))]
    return nearby_blocks(world, low, high)


def _choose_gait(player: Player, around: NearbyBlocks, controls: Controls, water: float) -> None:
    """A sprint lasts while the player goes forward. Under a low roof they stoop, or crawl."""
    sneaking = controls.sneak and not player.flying
    held_back = controls.forward <= 0 or (sneaking and not water)
    player.sprinting = bool(controls.sprint or player.sprinting) and not held_back
    deep_enough = water > (0 if player.pose == "swimming" else POSES[player.pose].eyes)
    wanted = "sneaking" if sneaking else "standing"
    poses = ["swimming" if player.sprinting and deep_enough else wanted, "sneaking", "swimming"]
    fitting = (pose for pose in poses if fits(around, player.position, _SIZES[pose]))
    player.pose = next(fitting, wanted)


def _rise_or_sink(player: Player, controls: Controls, water: float, lava: float) -> None:
    vx, vy, vz = player.velocity
    depth = max(water, lava)
    player.jump_wait = max(player.jump_wait - 1, 0) if controls.jump else 0
    if player.flying:
        vy += 0.15 * (controls.jump - controls.sneak)
    elif controls.jump and depth > (SHALLOW if player.on_ground else 0):
        vy += 0.04
    elif controls.jump and player.on_ground and not player.jump_wait:
        east, south = _towards(player.yaw, 0.2 * player.sprinting, 0.0)
        vx, vy, vz, player.jump_wait = vx + east, JUMP, vz + south, JUMP_REPEAT
    if water and controls.sneak:
        vy -= 0.04
    if water and player.pose == "swimming":
        climb = player.look[Y]
        vy += (climb - vy) * (0.085 if climb < -0.2 else 0.06)
    player.velocity = vx, vy, vz


def _medium(player: Player, water: float, lava: float) -> MotionRules:
    fast = player.sprinting
    if player.flying:
        return MotionRules(0.1 if fast else 0.05, 0.91, 0.6, 0.0)
    if water:
        return MotionRules(0.02, 0.9, 0.8, 0.0) if fast else MotionRules(0.02, 0.8, 0.8, 0.005)
    if lava:
        return (
            MotionRules(0.02, 0.5, 0.5, 0.02)
            if lava > SHALLOW
            else MotionRules(0.02, 0.5, 0.8, 0.025)
        )
    if player.on_ground:
        grip = 0.216 / (SLIP * SLIP * SLIP)
        return MotionRules((0.13 if fast else 0.1) * grip, 0.91 * SLIP, 0.98, 0.98 * GRAVITY)
    return MotionRules(0.026 if fast else 0.02, 0.91, 0.98, 0.98 * GRAVITY)


def _accelerate(player: Player, controls: Controls, thrust: float, crawling: bool) -> None:
    low = player.pose == "sneaking" or (player.pose == "swimming" and crawling)
    effort = 0.98 * (0.3 if low and not player.flying else 1)
    forward, right = effort * controls.forward, effort * controls.right
    thrust /= max(hypot(forward, right), 1)
    east, south = _towards(player.yaw, thrust * forward, thrust * right)
    vx, vy, vz = player.velocity
    player.velocity = vx + east, vy, vz + south


def _towards(yaw: float, forward: float, right: float) -> tuple[float, float]:
    """The player's own directions as east and south."""
    sin, cos = sin_cos(yaw)
    return -sin * forward - cos * right, cos * forward - sin * right


def _advance(player: Player, around: NearbyBlocks, sneaking: bool) -> bool:
    """Move, lose the speed that a block stopped, and say whether a wall was in the way."""
    start, size, motion = player.position, _SIZES[player.pose], player.velocity
    if sneaking and player.on_ground and not player.flying and motion[Y] <= 0:
        motion = _short_of_the_edge(around, start, size, motion)
    end = move(around, start, size, motion)
    player.on_ground = motion[Y] < 0 and end[Y] != start[Y] + motion[Y]
    if player.on_ground:
        end = _stepped_up(around, start, size, motion, end)
    stopped = [end[axis] != start[axis] + motion[axis] for axis in (X, Y, Z)]
    vx, vy, vz = (0.0 if stop else speed for stop, speed in zip(stopped, player.velocity))
    player.position, player.velocity = end, (vx, vy, vz)
    # Brushing along a wall is no bump.
    return hypot(vx, vz) < 0.99 * hypot(motion[X], motion[Z])


def _short_of_the_edge(around: NearbyBlocks, start: Vector, size: Size, motion: Vector) -> Vector:
    """The motion, shortened until it leaves something within a step's height under the feet."""

    def drops(dx: float, dz: float) -> bool:
        below = start[X] + dx, start[Y] - STEP_HEIGHT, start[Z] + dz
        return fits(around, below, Size(size.radius, STEP_HEIGHT))

    def shorter(length: float) -> float:
        return math.copysign(max(abs(length) - 0.05, 0), length)

    dx, dy, dz = motion
    while dx and drops(dx, 0):
        dx = shorter(dx)
    while dz and drops(0, dz):
        dz = shorter(dz)
    while dx and dz and drops(dx, dz):
        dx, dz = shorter(dx), shorter(dz)
    return dx, dy, dz


def _stepped_up(
    around: NearbyBlocks, start: Vector, size: Size, motion: Vector, end: Vector
) -> Vector:
    """Where the move ends if taken a step higher, when that gets farther than `end`."""
    dx, _, dz = motion
    if (end[X], end[Z]) == (start[X] + dx, start[Z] + dz):
        return end
    over = move(around, start, size, (dx, STEP_HEIGHT, dz))
    landed = move(around, over, size, (0.0, end[Y] - over[Y], 0.0))
    return max(end, landed, key=lambda at: hypot(at[X] - start[X], at[Z] - start[Z]))


def _bank_is_low(player: Player, around: NearbyBlocks, rise: float) -> bool:
    """Whether a step higher the swimmer would be clear of both blocks and liquid."""
    x, _, z = player.position
    higher, size = (x, player.previous[Y] + rise + STEP_HEIGHT, z), _SIZES[player.pose]
    return fits(around, higher, size) and not any(immerse(around, higher, size, (0, 0, 0))[:2])


def _keep_in_bounds(player: Player) -> None:
    """Whoever falls out of the world is caught, and can fly back."""
    (x, y, z), (vx, _, vz) = player.position, player.velocity
    if not LOWEST <= y <= HIGHEST:
        player.flying |= y < LOWEST
        player.position, player.velocity = (x, min(max(y, LOWEST), HIGHEST), z), (vx, 0.0, vz)
