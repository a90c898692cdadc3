"""Splitting an earlier brain's JOURNAL.md into a page for each home. No line is dropped."""

import re

from agents.advisor.wiki.pages import PROFILE
from brain.wiki.links import link
from brain.wiki.page import Page, slug, unique_slug

PAGE_CHARS = 50_000
_ENTRY = re.compile(r"^(?=#{1,6} |[-*] |\[?\d{4}-\d\d-\d\d)", re.M)
_SLUG = r"(?!\d{4}-\d\d-\d\d)[^\W_]+(?:-[^\W_]+)+"
_TAG = re.compile(
    rf"\bhome[:/=] ?([\w-]+)|[\[(]({_SLUG})[\])](?!\()|(?<![\w#])[#@]({_SLUG})"
    rf"|^#+ .*?(?<![\w-])((?=\d){_SLUG}|{_SLUG}(?=\s*$))",
    re.I,
)


def split(journal: str) -> dict[str, Page]:
    """An entry is tagged `[12-orchard-rd]`, `#12-orchard-rd` or `home: 12-orchard-rd`, or by its heading."""
    entries: dict[str | None, list[str]] = {}
    section = None
    for entry in filter(str.strip, _ENTRY.split(journal)):
        found = _TAG.search(entry.partition("\n")[0]) or _TAG.search(entry)
        tag = next(filter(None, found.groups())).lower() if found else None
        if entry.startswith("#"):
            section = tag
            entry = re.sub("^# ", "## ", entry)
        entries.setdefault(tag or section, []).append(entry)
    pages = {}
    for tag, texts in entries.items():
        base = (
            f"wiki/home/{tag if slug(tag) == tag else unique_slug(tag, tag)}"
            if tag
            else "wiki/journal/entries"
        )
        title = tag.replace("-", " ").title() if tag else "Earlier journal"
        parts = [""]
        for line in "".join(
            text if text.endswith("\n") else f"{text}\n" for text in texts
        ).splitlines(keepends=True):
            parts += [""] * (len(parts[-1]) > PAGE_CHARS)
            parts[-1] += line
        for number, text in enumerate(parts, 1):
            page = Page.new(
                title + f", part {number}" * (number > 1), base.split("/")[1], "maintained"
            )
            origin = f"From an earlier journal. See {link(PROFILE, 'the profile')}."
            pages[base + f"-part-{number}" * (number > 1) + ".md"] = page.with_facts(
                origin=origin
            ).with_prose(text)
    return pages
