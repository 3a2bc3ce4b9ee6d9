"""The past of a simulation: rewinding, undoing and asking why."""
