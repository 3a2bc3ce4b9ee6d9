class Easel:
    def __init__(s, r):
        pass

    def update(s, *a):
        pass

    def remove(s):
        pass
