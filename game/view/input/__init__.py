"""The keyboard and the mouse. `key_bindings.py` says which action each key stands for."""
