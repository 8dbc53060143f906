"""What a long job tells whoever is watching."""


class Watcher:
    """Ignores everything. The command line's shows it."""

    def note(self, message: str) -> None:
        pass

    def advance(self, task: str, share: float, detail: str = "") -> None:
        """`share` of `task` is done, from 0 to 1."""


SILENT = Watcher()
