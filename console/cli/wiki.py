"""Commands on a wiki."""

import os
import shlex
import subprocess
import tempfile
from argparse import Namespace
from pathlib import Path

from agents.errors import BadInput, HomeZeroError, NotFound
from agents.fleet.action import Caller
from agents.fleet.actions import wiki as actions
from brain.wiki.lint import ERRORS
from brain.wiki.text import count, plain
from console.cli.output import Result, read_text, table, warn, when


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


async def page(caller: Caller, args: Namespace) -> Result:
    view = await actions.page(caller, args.agent, args.path)
    fields = ("path", "title", "stage", "pinned", "content", "links", "backlinks", "citations")
    return Result({name: getattr(view, name) for name in fields}, view.content.rstrip("\n"))


async def history(caller: Caller, args: Namespace) -> Result:
    found = await actions.page_history(caller, args.agent, args.path)
    revisions = [
        {
            "commit": r.commit,
            "at": r.at,
            "beat": r.beat,
            "author": r.author,
            "undone": r.undone,
            "diff": r.diff.unified,
        }
        for r in found.revisions
    ]
    parts = [
        f"commit {r.commit}  {when(r.at)}  {r.beat} by {r.author}{'  (undone)' * r.undone}\n{r.diff.unified}"
        for r in found.revisions
    ]
    parts += [
        f"{r.how} {when(r.at)} by {r.author}: {r.reason}\n{plain(r.text)}" for r in found.retired
    ]
    return Result(
        {"revisions": revisions, "retired": found.retired},
        "\n\n".join(parts) or "Its history has expired.",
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
        if not (editor := os.environ.get("VISUAL") or os.environ.get("EDITOR")):
            raise BadInput("Set $EDITOR, or give the page with --file.")
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".md", delete=False) as file:
            file.write(base or "")
        try:
            if subprocess.run([*shlex.split(editor), file.name]).returncode:
                raise BadInput("The editor failed, so nothing was saved.")
            saved = await actions.edit(caller, args.agent, path, read_text(file.name), base)
        except HomeZeroError:
            warn(f"Your text is kept in {file.name}.")
            raise
        Path(file.name).unlink()
    both = " A beat changed some of the same lines meanwhile, so the page has both versions."
    return Result(saved, f"Saved {path}.{'' if saved['clean'] else both}")


async def pin(caller: Caller, args: Namespace) -> Result:
    await actions.pin(caller, args.agent, args.path)
    return Result({"pinned": True}, "Pinned.")


async def unpin(caller: Caller, args: Namespace) -> Result:
    await actions.pin(caller, args.agent, args.path, False)
    return Result({"pinned": False}, "Unpinned.")


async def search(caller: Caller, args: Namespace) -> Result:
    if args.events:
        from console.cli.mind import event_result

        return event_result(
            await actions.search_events(caller, args.agent, " ".join(args.text), args.limit)
        )
    hits = await actions.search(caller, args.agent, " ".join(args.text), args.limit)
    return Result(
        hits,
        "\n".join(f"{hit.path}  {hit.title}\n    {hit.snippet}" for hit in hits)
        or "Nothing found.",
    )


async def ask(caller: Caller, args: Namespace) -> Result:
    answer = await actions.ask(caller, args.agent, " ".join(args.text))
    return Result(
        answer,
        "\n".join(
            [
                answer["answer"],
                *(["", "From:"] if answer["pages"] else []),
                *(f"  {p}" for p in answer["pages"]),
            ]
        ),
    )


async def lint(caller: Caller, args: Namespace) -> Result:
    found = await actions.check(caller, args.agent)
    text = table(
        ("kind", "path", "detail"), [(p.kind, p.path, p.detail) for p in found], "No problems."
    )
    return Result(found, text, int(any(problem.kind in ERRORS for problem in found)))


async def export(caller: Caller, args: Namespace) -> Result:
    written = await actions.export(caller, args.agent, args.folder, force=args.force)
    return Result({"pages": written}, f"Wrote {count(written, 'page')} to {args.folder}.")
