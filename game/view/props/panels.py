class PanelBoards:
    def __init__(s, r):
        pass

    def update(s, *a):
        pass
