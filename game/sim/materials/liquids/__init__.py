"""Finite liquids, which keep their volume and find their level.

Each tick, `spreading` moves liquid between neighbours. That alone would be slow and could not push
liquid up a pipe. So every fourth tick `body_map` finds each connected body of liquid, and
`levelling` moves liquid from its high places straight to its low places, in amounts that
`level_solver` works out.
"""
