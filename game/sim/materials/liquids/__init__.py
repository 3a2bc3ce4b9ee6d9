"""Finite liquids, which keep their volume and find their level."""
