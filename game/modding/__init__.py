"""What every layer needs to know about mods: what they declare, and how their code is called."""
