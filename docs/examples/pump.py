"""A pump that pours water on top of itself. A right click turns it off and on."""

from game import Direction, mods


@mods.block("pump", color="#3366cc", properties={"on": [True, False], "period": range(10, 101)})
class Pump:
    def on_place(self, world, at):
        world.schedule(at, int(world.get(at).properties["period"]))

    def on_tick(self, world, at):
        if world.get(at).properties["on"] == "true":
            if world.set(at.relative(Direction.UP), "water"):
                data = world.data(at)
                data["poured"] = data.get("poured", 0) + 1
            self.on_place(world, at)

    def on_use(self, world, at):
        now = world.get(at).properties
        is_on = now["on"] == "true"
        world.set(at, f"pump[on={not is_on},period={now['period']}]")
        if is_on and world.is_wet(above := at.relative(Direction.UP)):
            world.set(above, "air")
