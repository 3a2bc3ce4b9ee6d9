"""What the keyboard and mouse talk to: play itself, and each box or menu over it."""
