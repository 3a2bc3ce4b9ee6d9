"""The compiled rules of materials, apart from the flow's so that neither waits for the other.

Each phase of a tick runs over a list of cells in an order that depends only on where they are.
"""
