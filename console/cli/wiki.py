"""Commands on a wiki."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from agents.errors import BadInput, HomeZeroError, NotFound
from agents.fleet.action import Caller
from agents.fleet.actions import wiki as actions
from brain.wiki.lint import ERRORS
from brain.wiki.text import count, plain
from console.cli.command import (
    AGENT,
    FOLDER,
    PAGE,
    Commands,
    arg,
    as_count,
    flag,
)
from console.cli.mind import event_lines
from console.cli.output import Result, read_text, table, warn, when

COMMANDS = Commands()


@COMMANDS.add(
    "pages",
    "list pages",
    AGENT,
    arg("glob", "such as 'wiki/theme/*'", metavar="GLOB", nargs="?", default="*"),
)
async def pages(caller: Caller, args: Namespace) -> Result:
    found = await actions.pages(caller, args.agent, args.glob)
    return Result(
        found,
        lambda: table(
            ("path", "stage", "title"),
            [(p.path, p.stage, p.title) for p in found],
            "No page matches.",
        ),
    )


@COMMANDS.add("page", "print a page", AGENT, PAGE)
async def page(caller: Caller, args: Namespace) -> Result:
    view = await actions.page(caller, args.agent, args.path)
    return Result(view, view.content.rstrip("\n"))


@COMMANDS.add("history", "a page's revisions and retired claims", AGENT, PAGE)
async def history(caller: Caller, args: Namespace) -> Result:
    found = await actions.page_history(caller, args.agent, args.path)
    parts = [
        f"commit {r.commit}  {when(r.at)}  {r.beat} by {r.author}{'  (undone)' * r.undone}\n{r.unified}"
        for r in found.revisions
    ]
    parts += [
        f"{r.how} {when(r.at)} by {r.author}: {r.reason}\n{plain(r.text)}" for r in found.retired
    ]
    return Result(
        found,
        "\n\n".join(parts) or "Its history has expired.",
    )


@COMMANDS.add(
    "edit",
    "edit or create a page, in $EDITOR or from a file",
    AGENT,
    PAGE,
    arg("--file", "take the page from this file; - for standard input"),
)
async def edit(caller: Caller, args: Namespace) -> Result:
    await actions.edition(caller, args.agent)
    try:
        view = await actions.page(caller, args.agent, args.path)
        path = view.path
        base = view.content
    except NotFound:
        path = args.path
        base = None
    if args.file:
        saved = await actions.edit(caller, args.agent, path, read_text(args.file))
    else:
        editor = _editor()
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".md", delete=False) as file:
            file.write(base or "")
        try:
            if subprocess.run([*editor, file.name]).returncode:
                raise BadInput("The editor failed, so nothing was saved.")
            saved = await actions.edit(caller, args.agent, path, read_text(file.name), base)
        except HomeZeroError:
            warn(f"Your text is kept in {file.name}.")
            raise
        Path(file.name).unlink()
    both = " A beat changed some of the same lines meanwhile, so the page has both versions."
    return Result(saved, f"Saved {path}.{'' if saved.clean else both}")


def _editor() -> list[str]:
    """Give the words of the command that opens a file for editing."""
    is_windows = sys.platform == "win32"
    named = (os.environ.get("VISUAL") or os.environ.get("EDITOR") or "").strip()
    if not (named or is_windows):
        raise BadInput("Set $EDITOR, or give the page with --file.")
    if program := shutil.which(named or "notepad"):  # its path may have spaces
        return [program]
    try:
        program, *options = shlex.split(named.replace("\\", "/") if is_windows else named)
    except ValueError as error:
        raise BadInput(f"$EDITOR cannot be read as a command: {error}.") from None
    # On Windows, `code` is code.cmd, which only a search of the path finds.
    return [shutil.which(program) or program, *options]


@COMMANDS.add("pin", "keep every dream from changing a page's text", AGENT, PAGE)
async def pin(caller: Caller, args: Namespace) -> Result:
    await actions.pin(caller, args.agent, args.path)
    return Result({"pinned": True}, "Pinned.")


@COMMANDS.add("unpin", "let dreams change a page again", AGENT, PAGE)
async def unpin(caller: Caller, args: Namespace) -> Result:
    await actions.pin(caller, args.agent, args.path, False)
    return Result({"pinned": False}, "Unpinned.")


@COMMANDS.add(
    "search",
    "search pages and retired claims",
    AGENT,
    arg("text", "words or a question, never syntax", metavar="TEXT", nargs="+"),
    flag("--events", "search events instead"),
    arg("--limit", "how many", type=as_count, default=10, metavar="N"),
)
async def search(caller: Caller, args: Namespace) -> Result:
    if args.events:
        found = await actions.search_events(caller, args.agent, " ".join(args.text), args.limit)
        return Result(found, event_lines(found))
    hits = await actions.search(caller, args.agent, " ".join(args.text), args.limit)
    return Result(
        hits,
        "\n".join(f"{hit.path}  {hit.title}\n    {hit.snippet}" for hit in hits)
        or "Nothing found.",
    )


@COMMANDS.add(
    "ask",
    "an answer from the wiki, with its pages",
    AGENT,
    arg("text", "the question", metavar="QUESTION", nargs="+"),
)
async def ask(caller: Caller, args: Namespace) -> Result:
    found = await actions.ask(caller, args.agent, " ".join(args.text))
    sources = "".join(f"\n  {path}" for path in found.pages)
    return Result(found, f"{found.answer}\n\nFrom:{sources}" if sources else found.answer)


@COMMANDS.add("lint", "check every page; exit 1 on a broken link or an unreachable page", AGENT)
async def lint(caller: Caller, args: Namespace) -> Result:
    found = await actions.check(caller, args.agent)
    text = table(
        ("kind", "path", "detail"), [(p.kind, p.path, p.detail) for p in found], "No problems."
    )
    return Result(found, text, int(any(problem.kind in ERRORS for problem in found)))


@COMMANDS.add(
    "export",
    "write the wiki as an Obsidian vault",
    AGENT,
    FOLDER,
    flag("--force", "replace files that are yours, or were edited"),
)
async def export(caller: Caller, args: Namespace) -> Result:
    written = await actions.export(caller, args.agent, args.folder, force=args.force)
    return Result({"pages": written}, f"Wrote {count(written, 'page')} to {args.folder}.")
