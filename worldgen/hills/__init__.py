"""The `hills` terrain: endless seas, rivers, meadows, forests, mountains and caves.

It is made in two steps, which `generator` runs.

1. A 2D map of `columns`. `heightmap` gives each column its height and climate, and `surface`
   chooses its top block, its plant and its tree.
2. The blocks of one chunk, from that map. `ground` lays rock, ore, soil and water, `caves` hollows
   them out, and `vegetation` adds the plants and trees.
"""
