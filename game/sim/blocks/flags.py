"""The flags of a block state: its amount of liquid and yes-or-no facts, all in one integer."""

AMOUNT = 0b1111  # of water or lava, 1 to 8
WATER = 1 << 4  # holds water, as kelp and seagrass do too
LAVA = 1 << 5
SOURCE = 1 << 6
FLOWS = 1 << 7  # a block of water or lava
ROOMY = 1 << 8  # air, water, lava or washable: liquid may look for holes through it
YIELDS = 1 << 9  # air or washable: it accepts any liquid
SOLID = 1 << 10  # it has a collision box
SPONGE = 1 << 11  # a dry one
KELP = 1 << 12
SEAGRASS = 1 << 13
LAND_PLANT = 1 << 14
SOAKS = 1 << 15  # a sponge takes it
POWDER = 1 << 16
FINITE = 1 << 17  # a finite liquid
GAS = 1 << 18
FIRE = 1 << 19
VACANT = 1 << 20  # air, or a plant that a material washes away or buries
BLASTPROOF = 1 << 21
BRITTLE = 1 << 22
EMPTY = 1 << 23  # any kind of air

# These depend on the reactions, so the chemistry adds them.
REACTS = 1 << 24  # some rule begins with it
WAKES = 1 << 25  # a write at it or next to it may set a material going
EXPLOSIVE = 1 << 26

# These say which hooks its behaviour has, so the list of behaviours adds them.
ON_PLACE = 1 << 27
ON_UPDATE = 1 << 28
ON_SHAPE_UPDATE = 1 << 29
ON_REMOVE = 1 << 30

TALL = 1 << 31  # a land plant that may stand on another
FALLING = 1 << 32  # water or lava on its way down
DROPS = 1 << 33  # breaking it leaves an item
OPAQUE = 1 << 34  # nothing can be seen through it
REPLACEABLE = 1 << 35  # a click on it places the new block in its cell, and not beside it

LOOSE = POWDER | FINITE | GAS
PLANT = KELP | SEAGRASS | LAND_PLANT
HOLDS_LIQUID = WATER | LAVA | FINITE
LIQUID_BLOCK = FLOWS | FINITE  # a liquid with nothing standing in it
INTANGIBLE = EMPTY | GAS | LIQUID_BLOCK  # the player aims through it
LISTENS = WATER | LAVA | SPONGE | ON_PLACE | ON_UPDATE | ON_SHAPE_UPDATE  # an update can matter
