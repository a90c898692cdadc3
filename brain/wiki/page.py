"""A page: front matter, a heading, facts that code renders, prose with claims, and footnotes."""

import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import lru_cache

from brain.wiki import claims
from brain.wiki.text import escape, plain

STAGES = ("stub", "enriched", "maintained", "archived")
INDEX = "index.md"
IDENTITY = "IDENTITY.md"
HUBS = "wiki/hub/"
MAX_PAGE_BYTES = 4_000_000  # a server refuses a row of 5 MB
MAX_PATH_CHARS = 240

_FRONT = re.compile(r"\A---[ \t]*\n(?P<lines>(?:.*\n)*?)---[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"^(\S[^:\n]*):(.*(?:\n(?!\S[^:\n]*:).*)*)", re.M)
_FACTS = re.compile(r"^<!-- facts:([\w-]+) -->\n((?:.*+\n)*?.*+)\n<!-- /facts -->$\n*", re.M)
_FOOTNOTE = re.compile(r"^\[\^(\d{1,15})\]: (\d{4}-\d\d-\d\d · .*)\n?", re.M)
_BARE = re.compile(r"[A-Za-z][\w -]*\w|true")
_NOT_IN_PATH = re.compile(r'[\x00-\x1f\x7f-\x9f\ud800-\udfff\\:*?"<>|#^\[\]`]|(?:^|/)[\s./]|\s/')


@lru_cache(maxsize=1024)
def _fields(front: str) -> list[tuple[str, str]]:
    return _FIELD.findall(front.removesuffix("\n"))


def _split_head(content: str) -> tuple[str, dict[str, str], str]:
    """Give a page's heading, its front matter, and the rest of it."""
    meta = {}
    heading = ""
    front = _FRONT.match(content)
    if front and (not front["lines"] or _FIELD.match(front["lines"])):
        meta = dict(_fields(front["lines"]))
        content = content[front.end() :]
    content = content.lstrip("\n")
    if content.startswith("# "):
        heading, _, content = content[2:].partition("\n")
    return heading.strip(), meta, content


def _quoted(value: str) -> str:
    """Quote a value as JSON, which is also YAML, so that it opens no link, citation or code."""
    return json.dumps(value, ensure_ascii=False).replace("[", r"\u005b").replace("`", r"\u0060")


class BadPage(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Page:
    heading: str = ""
    # Each value as written, so that others' YAML survives.
    meta: dict[str, str] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)
    prose: str = ""
    footnotes: dict[int, str] = field(default_factory=dict)

    @classmethod
    def new(cls, title: str, type: str, stage: str = "stub") -> "Page":
        return cls(escape(title), {"type": f" {type}", "stage": f" {stage}"})

    @classmethod
    def parse(cls, content: str) -> "Page":
        heading, meta, content = _split_head(content)
        facts = {}
        footnotes = {}
        if "<!-- facts:" in content:
            parts = _FACTS.split(content)
            facts = dict(zip(parts[1::3], parts[2::3], strict=True))
            content = "".join(parts[::3])
        if "]: " in content:
            footnotes = {int(event): text for event, text in _FOOTNOTE.findall(content)}
            content = _FOOTNOTE.sub("", content)
        return cls(heading, meta, facts, content.strip("\n").rstrip(), footnotes)

    @classmethod
    def head(cls, content: str) -> "Page":
        """Parse only the front matter and the heading, which is much quicker."""
        heading, meta, _ = _split_head(content)
        return cls(heading, meta)

    def render(self) -> str:
        parts = [f"# {self.heading}"] if self.heading else []
        parts += [
            f"<!-- facts:{name} -->\n{text}\n<!-- /facts -->" for name, text in self.facts.items()
        ]
        if self.prose:
            parts.append(self.prose)
        body = "\n\n".join(parts)
        if self.footnotes and (
            cited := sorted(self.footnotes.keys() & set(claims.citations(body)))
        ):
            body += "\n\n" + "\n".join(f"[^{event}]: {self.footnotes[event]}" for event in cited)
        front = "".join(f"{key}:{value}\n" for key, value in self.meta.items())
        return f"---\n{front}---\n{body}\n" if front else f"{body}\n"

    def get(self, key: str) -> str | None:
        value = self.meta.get(key, "").strip()
        if value.startswith('"'):
            try:
                return str(json.loads(value))
            except ValueError:
                pass
        return value.strip("'") or None

    def set(self, **values: str | None) -> "Page":
        """Change the front matter. None removes a key."""
        meta = dict(self.meta)
        for key, value in values.items():
            if value is None:
                meta.pop(key, None)
            else:
                meta[key] = f" {value}" if _BARE.fullmatch(value) else f" {_quoted(value)}"
        return Page(self.heading, meta, self.facts, self.prose, self.footnotes)

    def with_facts(self, **blocks: str | None) -> "Page":
        """Replace blocks of facts where they stand, or add them. An empty one is removed."""
        facts = {name: text.strip("\n") for name, text in (self.facts | blocks).items() if text}
        return Page(self.heading, self.meta, facts, self.prose, self.footnotes)

    def with_prose(self, prose: str) -> "Page":
        return replace(self, prose=prose.strip("\n").rstrip())

    def with_claim(self, claim: str) -> "Page":
        if claim in self.prose.split("\n"):
            return self
        gap = "\n" if self.prose.rpartition("\n")[2].startswith("- ") else "\n\n"
        return self.with_prose(f"{self.prose or '## Notes'}{gap}{claim}")

    def without_claim(self, claim: str) -> "Page":
        return self.with_prose(
            "\n".join(line for line in self.prose.split("\n") if line.strip() != claim)
        )

    def at_least(self, stage: str) -> "Page":
        """Move on to a stage, never back."""
        return self if STAGES.index(self.stage) >= STAGES.index(stage) else self.set(stage=stage)

    def title(self, path: str) -> str:
        return (
            plain(self.heading) or self.get("title") or path.rpartition("/")[2].removesuffix(".md")
        )

    @property
    def stage(self) -> str:
        stage = self.get("stage")
        return stage if stage in STAGES else "maintained"

    @property
    def pinned(self) -> bool:
        return self.get("pinned") == "true"


def is_derived(path: str) -> bool:
    """Say whether code rebuilds the whole page from the others."""
    return path == INDEX or path.startswith(HUBS)


def can_cite(path: str) -> bool:
    """Say whether a page can hold claims. What looks like a citation in a skill is an example."""
    return path.startswith("wiki/")


def check_path(path: str) -> str:
    """Refuse a path that cannot be both a link target and a file name inside any folder."""
    if not path.endswith(".md") or _NOT_IN_PATH.search(path) or len(path.encode()) > MAX_PATH_CHARS:
        raise BadPage(
            f"{path[:80]!r} is not a page path. Use one like wiki/theme/water.md: relative, ending in .md, at most "
            f'{MAX_PATH_CHARS} bytes, with no part that starts with a dot and none of \\ : * ? " < > | # ^ [ ] `.'
        )
    return path


def check_size(path: str, content: str) -> None:
    could_be_over = len(content) > MAX_PAGE_BYTES // 4
    if could_be_over and len(content.encode(errors="replace")) > MAX_PAGE_BYTES:
        raise BadPage(f"{path} would be over {MAX_PAGE_BYTES:,} bytes, a page's limit. Split it.")


def slug(text: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    return "-".join(words)[:48].strip("-") or "untitled"


def unique_slug(text: str, identity: str) -> str:
    """Make a slug that no other identity shares, however alike their texts are."""
    return f"{slug(text)}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
