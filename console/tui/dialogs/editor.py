"""Editing a page, inside the console."""

from collections.abc import Iterable

from rich.text import Text
from textual.widget import Widget
from textual.widgets import TextArea

from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from console.tui.commands import Command
from console.tui.dialogs.dialog import Dialog, hints
from console.tui.jobs import Jobs
from console.tui.text import BAD, MUTED, WARN, say


class Editor(Dialog):
    def __init__(self, jobs: Jobs, agent: str, page: wiki.PageView) -> None:
        super().__init__(f"Edit {page.path}")
        self._jobs = jobs
        self._agent = agent
        self._page = page
        self.area = TextArea(page.content, show_line_numbers=True, compact=True)
        self._note: Text | None = None
        self._saving = False
        self._warned = False

    def body(self) -> Iterable[Widget]:
        yield self.area

    def hint(self) -> Text:
        usual = say(
            hints(("ctrl+s", "save"), ("esc", "cancel")),
            ("   Code rewrites what is inside facts marks.", MUTED),
        )
        return self._note or usual

    def _tell(self, note: Text | None) -> None:
        self._note = note
        self.foot.update()

    async def press(self, key: str, command: Command | None) -> bool:
        changed = self.area.text != self._page.content
        warned = self._warned
        self._warned = False
        if self._saving and key != "escape":
            return True  # what was typed now would not be in what is being saved
        self._tell(None)
        if key == "ctrl+s" and changed:
            self._saving = True
            self._tell(say(("Saving, after any run in flight…", MUTED)))
            self._jobs.start("Saving", self._save, ended=self._ended)
        elif key == "escape" and changed and not (warned or self._saving):
            self._warned = True
            self._tell(
                say(("Not saved. Esc again discards your changes; ctrl+s saves them.", WARN))
            )
        elif key in ("escape", "ctrl+s"):
            self.close()
        else:
            return False
        return True

    async def _save(self, caller: Caller) -> str:
        saved = await wiki.edit(
            caller, self._agent, self._page.path, self.area.text, base=self._page.content
        )
        return (
            "Saved."
            if saved.clean
            else "Saved. A beat changed the same lines meanwhile, so the page has both."
        )

    def _ended(self, error: Exception | None) -> bool:
        self._saving = False
        if not self.is_active:
            return False
        if error:
            self._tell(say((str(error), BAD)))
        else:
            self.close()
        return True
