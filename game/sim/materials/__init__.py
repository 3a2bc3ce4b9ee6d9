"""Powders, finite liquids, gases, fire and the reactions between them."""
