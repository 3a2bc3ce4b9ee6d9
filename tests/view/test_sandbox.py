"""A Sandbox among other Entities, stepped offscreen."""

import copy
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from game import Console, RefusalError, Simulation, load
from tests.view.driver import until

pytestmark = pytest.mark.window

FAR = 29_000_000
RED, CLEAR_RED = (1, 0, 0, 1), (1, 0, 0, 0.5)


class Stage:
    """A sandbox on flat ground, whose player stands at 0.5 0 0.5 and faces south."""

    def __init__(self, app):
        import ursina

        from game.view import Sandbox

        self.app, self.ursina = app, ursina
        self.sim = Simulation("flat")
        self.sandbox = Sandbox(self.sim, view_distance=48)
        self.world = self.sandbox.world
        until(lambda: self.step() or self.sandbox._game, "the kernels", patience=600)
        self.sandbox._game.client.shows_hud = False

    def add(self, position, **attributes):
        attributes = {"parent": self.world, "model": "cube", "color": RED} | attributes
        return self.ursina.Entity(position=position, **attributes)

    def stand(self, x, z=0.5, yaw=0, pitch=0):
        self.sim.player.teleport((x, 0, z))
        self.sim.player.face(yaw, pitch)
        self.step(2)

    def step(self, frames=1):
        for _ in range(frames):
            self.app.step()

    def click(self):
        self.step(2)
        self.sandbox.input("left mouse down")
        self.sandbox.input("left mouse up")
        self.step()

    def run(self, line):
        for char in f"/{line}":
            self.app.text_input(char)
        self.app.input("enter")
        self.step()
        until(lambda: self.step() or not self.sandbox._game.client.commands.job)

    def picture(self):
        from game.view.engine.meshes import grab

        terrain = self.sandbox._game._renderer.terrain
        until(lambda: self.step(2) or terrain.complete, "the land")
        return np.asarray(grab(self.app.win).resize((320, 180), Image.NEAREST)).astype(int)


@pytest.fixture
def stage(app, monkeypatch):
    from ursina import application, destroy, scene

    monkeypatch.setattr(application, "calculate_dt", False)
    for name in ("dt", "dt_unscaled"):
        monkeypatch.setattr(time, name, 0.05)
    before = list(scene.entities)
    stage = Stage(app)
    yield stage
    for entity in [stage.sandbox, *scene.entities]:
        if entity and not any(entity is one for one in before):
            destroy(entity)


def is_red(pixels):
    return pixels[..., 0] > 2 * pixels[..., 1:].max(axis=-1) + 20


def middle_of_red(picture):
    rows, columns = np.nonzero(is_red(picture))
    return columns.mean(), rows.mean()


def test_ursina_s_loop_runs_the_clock_and_its_keys_move_the_player(stage):
    until(lambda: stage.step() or not stage.sandbox._warm_up.pending, patience=600)
    start = stage.sim.time
    stage.app.input("w", True)
    stage.step(20)
    assert stage.ursina.held_keys["w"]
    stage.app.input_up("w", True)
    assert stage.sandbox.sim is stage.sim
    assert stage.sim.time == start + 20
    assert stage.sim.player.position[2] > 3


@pytest.mark.parametrize(("x", "z"), [(0, 0), (FAR, 0), (-FAR, FAR), (700, -700)])
@pytest.mark.parametrize("how", ["at once", "moved", "adopted", "nested", "grouped"])
def test_a_cube_covers_just_the_block_at_its_position(stage, x, z, how):
    stage.stand(x + 0.5, z + 0.5)
    position = (x + 2.5, 2.5, z + 5.5)
    if how == "moved":
        cube = stage.add((0, 0, 0))
        stage.step()
        cube.x, cube.y, cube.z = position
    elif how == "adopted":
        cube = stage.add(position, parent=stage.ursina.scene)
        cube.parent = stage.world
    elif how == "nested":
        stage.add((1, 1, 2), parent=stage.add((x + 1.5, 1.5, z + 3.5), model=None))
    elif how == "grouped":
        cube = stage.add(position, parent=stage.add((0, 0, 0), model=None))
    else:
        cube = stage.add(position)
    as_entity = is_red(stage.picture())
    assert how == "nested" or cube.position == position
    stage.world.enabled = False
    stage.sim.set((x + 2, 2, z + 5), "red_concrete")
    as_block = is_red(stage.picture())
    assert as_block.sum() > 400
    assert (as_entity != as_block).sum() < 0.03 * as_block.sum()


def test_a_far_position_survives_arithmetic_animation_and_the_player_s_travels(stage):
    cube = stage.add((FAR + 0.5, 2, 6))
    cube.x += 0.125
    cube.position += stage.ursina.Vec3(0.125, 0, 0)
    cube.position = stage.ursina.Vec3(0.25, 0, 0) + copy.copy(cube.position)
    stage.stand(FAR)
    stage.stand(-FAR)
    assert (cube.position, cube.x, cube.position.x) == ((FAR + 1, 2, 6), FAR + 1, FAR + 1)
    stage.stand(FAR + 0.5)
    cube.animate_position((FAR + 0.25, 2, 6), duration=0.5, curve=stage.ursina.curve.linear)
    columns = []
    for _ in range(12):
        stage.step()
        columns.append(cube.screen_position.x)
    assert cube.position == (FAR + 0.25, 2, 6)
    assert (np.diff(columns[:9]) > 0).all()  # It goes west, which is to the right.
    cube.animate("position", (FAR + 0.75, 2, 6.5), duration=0.2)
    stage.step(8)
    assert tuple(cube.position) == pytest.approx((FAR + 0.75, 2, 6.5), abs=1e-6)


def test_directions_and_moves_in_ursina_s_own_space_agree_with_blocks(stage):
    stage.stand(FAR + 0.5)
    cube, other = stage.add((FAR + 0.5, 2, 6)), stage.add((FAR + 4.5, 2, 8), collider="box")
    cube.position += cube.forward * 2
    cube.look_at(other)
    assert tuple(cube.forward) == pytest.approx((1, 0, 0), abs=1e-4)
    assert stage.ursina.raycast(cube.world_position, cube.forward).entity is other
    cube.world_position += cube.forward
    assert tuple(cube.position) == pytest.approx((FAR + 1.5, 2, 8), abs=1e-3, rel=0)


def test_an_entity_outside_the_world_has_ursina_s_own_position(stage):
    entity = stage.add((1, 2), parent=stage.ursina.scene, z=3)
    entity.position += (1, 1, 1)
    assert type(entity.position) is stage.ursina.Vec3
    assert entity.position == entity.get_pos() == (2, 3, 4)


@pytest.mark.parametrize("parent", ["world", "nested", "scene", "camera", "from the camera"])
@pytest.mark.parametrize("model", ["quad", "cube"])
def test_a_texture_is_not_mirrored(stage, model, parent):
    image = Image.new("RGBA", (2, 2), "blue")
    image.putpixel((0, 0), (255, 0, 0, 255))
    ursina, white = stage.ursina, (1, 1, 1, 1)
    stage.step()
    parents = {"world": stage.world, "scene": ursina.scene, "nested": stage.add(0, model=None)}
    entity = stage.add(
        (0.5, 1.62, 3) if parent in parents else (0, 0, 2.5),
        parent=parents.get(parent, ursina.camera),
        model=model,
        texture=ursina.Texture(image),
        color=white,
    )
    if parent == "from the camera":
        entity.world_parent = stage.world
    column, row = middle_of_red(stage.picture())
    assert column < 155 and row < 85


def test_text_in_the_world_reads_from_left_to_right(stage):
    text = stage.ursina.Text("x", parent=stage.world, position=(0.5, 2, 3), scale=30)
    stage.step()
    text.text = "<blue>MM<red>MM"
    picture = stage.picture()
    blue = (picture[..., 2] > 150) & (picture[..., 1] < 60)
    assert 160 < np.nonzero(blue)[1].mean() < middle_of_red(picture)[0]


def test_the_vertices_of_a_plain_mesh_are_offsets_in_blocks(stage):
    mesh = stage.ursina.Mesh(vertices=[(1, 0, 0), (3, 0, 0), (3, 2, 0)])
    stage.add((0.5, 1, 5), model=mesh)
    assert middle_of_red(stage.picture())[0] < 130  # East is on the left.


def test_an_entity_is_dark_in_a_cave_unless_a_lamp_or_unlit_brightens_it(stage):
    cube = stage.add((0.5, 1.62, 2.5), color=(1, 1, 1, 1))
    by_day = stage.picture()[90, 160].mean()
    stage.sim.fill((-3, -1, -3), (3, 4, 4), "stone", mode="hollow")
    in_cave = stage.picture()[90, 160].mean()
    cube.unlit = True
    assert stage.picture()[90, 160].min() > 245
    cube.unlit = False
    stage.sim.set((0, 3, 1), "glowstone")
    assert in_cave < 0.5 * by_day
    assert stage.picture()[90, 160].mean() > 1.5 * in_cave


def test_an_entity_fades_into_the_fog_blends_and_hides_behind_blocks(stage):
    bare = stage.picture()[84, 160]
    cube = stage.add((0.5, 3, 50), scale=(9, 9, 1))
    assert abs(stage.picture()[84, 160] - bare).max() < 8
    cube.z = 20
    solid = stage.picture()[84, 160]
    cube.color = CLEAR_RED
    assert abs(stage.picture()[84, 160] - (solid + bare) / 2).max() < 8
    cube.color = RED
    stage.sim.fill((-3, 0, 3), (3, 4, 3), "stone")
    assert is_red(solid) and not is_red(stage.picture()).any()


def test_text_and_buttons_show_over_the_world(stage):
    stage.ursina.Text("<red>MMMM", scale=6, position=(-0.8, 0.4))
    stage.ursina.Button("M", color=stage.ursina.color.red, scale=0.2, position=(0.5, -0.3))
    red = is_red(picture := stage.picture())
    assert 200 < red[:90, :160].sum() < 2000
    assert red[135, 240] and not red[90, 160]
    assert picture[139:149, 245:255, 2].max() > 100  # the button's white letter


def test_the_crosshair_hovers_and_the_hovered_entity_takes_the_click(stage):
    heard, mouse = [], stage.ursina.mouse
    stage.stand(FAR + 0.5, pitch=30)
    cube = stage.add((FAR + 0.5, 0.5, 2.5), collider="box")
    cube.on_mouse_enter, cube.on_mouse_exit = (lambda n=n: heard.append(n) for n in ("in", "out"))
    stage.click()
    assert mouse.hovered_entity is cube and cube.hovered
    assert tuple(mouse.normal) == pytest.approx((0, 0, -1))
    assert stage.sim.get((FAR, -1, 3)) == "grass_block"
    stage.sim.set((FAR, 1, 1), "stone")
    stage.click()
    assert stage.sim.get((FAR, 1, 1)) == "air"
    assert heard[:2] == ["in", "out"]


def test_the_keys_are_left_to_an_input_field_and_to_an_app_that_asks_for_them(stage):
    field = stage.ursina.InputField(active=True)
    stage.app.input("2", True)
    stage.step()
    field.active = False
    stage.sandbox.ignore_input = True
    stage.app.input("3", True)
    stage.step()
    assert stage.sim.player.selected == 0
    stage.sandbox.ignore_input = False
    stage.app.input("2", True)
    stage.step()
    assert stage.sim.player.selected == 1


def test_ursina_s_names_for_keys_become_the_game_s(app):
    from game.view.input.keyboard import Keyboard
    from game.view.input.ursina_keys import UrsinaKeys

    keyboard = Keyboard("linux", lambda: (0, 0))
    keys = UrsinaKeys(keyboard)
    for key in ("page up", "page up up", "up arrow", "up arrow hold", "scroll up", "double click"):
        keys.input(key)
    for key in ("shift-control-mouse1", "left mouse up", "w", "w hold", "meta-z", "control"):
        keys.input(key)
    for event, *given in [("buttonDown", "control-z"), ("raw-[",), ("keystroke", "\n")]:
        app.messenger.send(event, given)
    keys.close()
    chords = " ".join(key.chord for key in keyboard.take_events())
    assert chords == "page_up up up wheel_up mouse1 w ctrl ctrl+z ["
    assert keyboard.held == {"up", "w", "ctrl", "["}


def test_panels_signs_and_overlays_are_entities_that_go_with_what_they_show(stage):
    def names():
        stage.step(3)
        return {entity.name for entity in stage.ursina.scene.entities if entity}

    for line in ("panel add a life", "sign add s 1 0 3 north Title"):
        Console(stage.sim).run(line)
    assert {"panel a", "sign s", "target outline"} <= names()
    assert not stage.world.children
    stage.sim.undo()
    assert "sign s" not in names()


def ursina_s_state(ursina):
    camera, window = ursina.camera, ursina.window
    return SimpleNamespace(
        threads=threading.active_count(),
        camera=(camera.transform, camera.fov, camera.clip_plane_near, ursina.scene.get_scale()),
        mouse=(ursina.mouse.update, ursina.mouse.update_step),
        window=(window.input_entity.ignore_input, ursina.application.base.win.get_clear_color()[0]),
        tasks=sorted(task.name for task in ursina.application.base.taskMgr.getTasks()),
        entities=len([entity for entity in ursina.scene.entities if entity]),
    )


def test_disabling_and_destroying_put_everything_back(stage):
    from game.view import Sandbox

    ursina = stage.ursina
    with pytest.raises(RefusalError, match="Another Sandbox"):
        Sandbox(stage.sim)
    ursina.destroy(stage.sandbox)
    outside = ursina.Entity(model="cube", z=-50)
    ursina.camera.position, ursina.camera.fov = (1, 2, 3), 55
    before = ursina_s_state(ursina)
    stage = Stage(stage.app)
    stage.add((0.5, 1.62, 3))
    stage.run("setblock 3 3 3 glass")
    stage.sandbox.disable()
    stage.step()
    until(lambda: threading.active_count() == before.threads, "the threads to end")
    assert vars(ursina_s_state(ursina)) | {"entities": before.entities} == vars(before)
    assert outside.model.get_sx() == 1
    stage.sandbox.enable()
    assert is_red(stage.picture()[85, 155]) and stage.sandbox.sim is stage.sim
    ursina.destroy(stage.sandbox)
    stage.step()
    assert ursina_s_state(ursina) == before
    assert stage.sim.get((3, 3, 3)) == "glass"


def test_clearing_the_scene_destroys_the_sandbox_and_another_can_follow(stage):
    stage.run("panel add a life")
    stage.add((0.5, 1.62, 3))
    stage.step(2)
    stage.ursina.scene.clear()
    stage.step(2)
    second = Stage(stage.app)
    assert not is_red(second.picture()).any()


def test_quit_in_the_menu_calls_on_quit_once(stage):
    calls = []
    stage.sandbox.on_quit = calls.append
    stage.sandbox._game.client.leave()
    stage.step(3)
    assert calls == [None]


def test_a_given_world_is_saved_once_the_player_has_named_a_file(stage, tmp_path):
    stage.run(f'save as "{tmp_path / "a.world"}"')
    stage.sandbox.disable()
    stage.sandbox.enable()
    stage.sim.set((3, 3, 3), "glass")
    stage.ursina.destroy(stage.sandbox)
    assert load(tmp_path / "a.world").get((3, 3, 3)) == "glass"
    stage.sim.undo()
    assert stage.sim.get((3, 3, 3)) == "air"


def test_another_world_replaces_the_first_and_one_that_is_refused_does_not(stage, tmp_path):
    from game.view.worlds.saved_world import SavedWorld

    (tmp_path / "a.world").write_text("not a world")
    stage.add((0.5, 1.62, 3))
    client = stage.sandbox._game.client
    client.leave(SavedWorld(tmp_path / "a.world"))
    until(lambda: stage.step() or any("a.world" in line.text for line in client.messages.lines))
    assert stage.sandbox.sim is stage.sim
    client.leave(SavedWorld(tmp_path / "b.world", "flat", 7))
    until(lambda: stage.step() or stage.sandbox.sim.seed == 7)
    until(lambda: is_red(stage.picture()[85, 155]), "the cube")


@pytest.mark.parametrize(
    ("sim", "options", "words"),
    [("flat", {}, "a Simulation, not 'flat'"), (None, {"view_distance": 5}, "from 16 to 1024")],
)
def test_bad_arguments_are_refused_and_leave_nothing_behind(app, sim, options, words):
    import ursina

    from game.view import Sandbox

    before = ursina_s_state(ursina)
    with pytest.raises(RefusalError, match=words):
        Sandbox(sim or Simulation(), **options)
    assert ursina_s_state(ursina) == before
