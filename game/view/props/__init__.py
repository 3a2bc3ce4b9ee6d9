"""What stands in the world and is no block: panels, signs, entities, effects and overlays."""
