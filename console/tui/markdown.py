"""A page's Markdown as blocks, with its `[[links]]` and `[^citations]` ready to follow."""

import re
from collections.abc import Iterator, Mapping, Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from rich.text import Text

from brain.wiki import claims, links
from brain.wiki.page import Page
from brain.wiki.text import unescape
from console.tui.layout import BLANK, Block, Grid, Item, Section
from console.tui.text import BAD, DREAM, FAINT, LINK, MUTED, TITLE, WARN, link, say, web

Targets = Mapping[str, str | None]

_EMPHASIS = {"strong": "bold", "em": "italic", "s": "strike"}


def _wiki_rule(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "[":
        return False
    found = links.LINK.match(state.src, state.pos, state.posMax) or claims.CITATION.match(
        state.src, state.pos, state.posMax
    )
    if not found:
        return False
    if not silent:
        state.push("wiki" if found.re is links.LINK else "citation", "", 0).meta = {"found": found}
    state.pos = found.end()
    return True


_PARSER = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .disable("reference")
)
_PARSER.inline.ruler.before("link", "wiki", _wiki_rule)


def _wiki_link(found: re.Match[str], targets: Targets | None, style: str) -> Text:
    name = links.normal(found["target"])
    label = (
        unescape((found["label"] or "").lstrip("\\")[1:])
        or found["target"]
        or found["anchor"]
        or ""
    )
    if targets is not None and name not in targets:  # an attachment, or a place on this page
        return say((label, style))
    path = name if targets is None else targets[name]
    return (
        link(label, f"page:{path}", f"{style} {LINK}")
        if path
        else say((f"{label} (no such page)", BAD))
    )


def _inline(token: Token, targets: Targets | None, base: str = "") -> Text:
    line = Text()
    styles = [base]
    address = ""
    for part in token.children or ():
        kind, _, edge = part.type.rpartition("_")
        style = " ".join(styles).strip()
        if kind in _EMPHASIS:
            styles = [*styles, _EMPHASIS[kind]] if edge == "open" else styles[:-1]
        elif part.type == "wiki":
            line.append_text(_wiki_link(part.meta["found"], targets, style))
        elif part.type == "citation":
            line.append_text(
                link(f"[{part.meta['found'][1]}]", f"event:{part.meta['found'][1]}", DREAM)
            )
        elif part.type == "link_open":
            address = str(part.attrs["href"])
            styles.append("conceal" if part.markup == "autolink" else "")
        elif part.type == "link_close":
            # The address is always spelled out, so that a label cannot pass one site off as another.
            line.append_text(web(address) if styles.pop() else say(" (", web(address), ")"))
        elif "conceal" not in styles:
            words = " " if part.type.endswith("break") else part.content
            line.append_text(say((words, WARN if part.type == "code_inline" else style)))
    return line


def _table(tokens: Iterator[Token], targets: Targets | None) -> Grid:
    rows: list[list[Text]] = []
    right = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "th_open":
            right.append("right" in str(token.attrs.get("style")))
        elif token.type == "inline":
            rows[-1].append(_inline(token, targets, MUTED if len(rows) == 1 else ""))
    return Grid(rows, right)


def _blocks(parsed: Sequence[Token], targets: Targets | None) -> Iterator[Block]:
    tokens = iter(parsed)
    leads = list[str]()
    depth = 0
    for token in tokens:
        if token.type == "heading_open":
            title = _inline(
                next(tokens), targets, {"h1": f"bold {DREAM}", "h2": TITLE}.get(token.tag, "bold")
            )
            yield Section(title) if token.tag == "h2" else title
            if token.tag == "h1":
                yield BLANK
        elif token.type == "inline":
            text = _inline(token, targets)
            yield Item(say(("".join(leads), MUTED)), text) if leads else text
            leads = [lead if lead == "│ " else " " * len(lead) for lead in leads]
        elif token.type == "blockquote_open":
            leads.append("│ ")
        elif token.type == "list_item_open":
            leads.append(f"{token.info}. " if token.info else "• ")
        elif token.type in ("list_item_close", "blockquote_close"):
            leads.pop()
        elif token.type in ("fence", "code_block"):
            for line in token.content.rstrip("\n").split("\n"):
                yield Item(say("".join(leads), ("│ ", FAINT)), say((line, WARN)))
        elif token.type == "table_open":
            yield _table(tokens, targets)
        elif token.type == "hr":
            yield Section()
        depth += token.nesting if token.type != "table_open" else 0
        if depth == 0 and token.type != "heading_close":
            yield BLANK


def render(content: str, targets: Targets | None = None) -> list[Block]:
    """Make a page's blocks. Without `targets`, every link is taken to lead somewhere."""
    page = Page.parse(content)
    heading = f"# {page.heading}" if page.heading else ""
    body = "\n\n".join([heading, *page.facts.values(), page.prose])
    blocks = list(_blocks(_PARSER.parse(body), targets))
    if notes := page.footnotes.items():
        blocks.append(Section(say(("Evidence", TITLE))))
        blocks += [
            Item(
                say(link(f"[{event}]", f"event:{event}", DREAM), " "), say((unescape(text), MUTED))
            )
            for event, text in notes
        ]
    return blocks[:-1] if blocks and blocks[-1] is BLANK else blocks
