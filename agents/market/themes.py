"""The questions that every market asks of itself. Each has a yearning and a theme page."""

from dataclasses import dataclass

from agents.market import pages
from brain.wiki.links import link
from brain.wiki.page import Page


@dataclass(frozen=True, slots=True)
class Theme:
    key: str
    title: str
    question: str
    rests_on_listings: bool = False  # so where those are simulated, its answer is too

    @property
    def path(self) -> str:
        return pages.theme(self.key)

    def waiting(self, page: Page | None = None) -> Page:
        """Return its page as it stands while the market has nothing on record."""
        text = "Not answered yet. The first dream after an import or a sweep works on it."
        page = page or Page.new(self.title, "theme")
        return page.with_facts(answer=f"{self.question}\n\n{text}")

    def answered(self, page: Page | None, markdown: str) -> Page:
        """Return its page with this finding on it."""
        others = f"Part of {link(pages.READ, 'the market read')}."
        page = page or Page.new(self.title, "theme")
        return page.with_facts(answer=f"{markdown}\n\n{others}").at_least("maintained")


THEMES = (
    Theme(
        "price-drivers",
        "What drives price here",
        "What moves price here: acreage, owned water, views, the school zone, the walk to town?",
    ),
    Theme(
        "moving-areas",
        "Which areas are moving",
        "Which neighborhoods are selling fast now, and which are sitting?",
        rests_on_listings=True,
    ),
    Theme(
        "seasonality",
        "How the market moves through the year",
        "When in the year do listings and sales peak here?",
    ),
    Theme(
        "honest-vs-over",
        "Honest asks and high ones",
        "What sets an honestly priced home apart from one that asks more than the record supports?",
        rests_on_listings=True,
    ),
    Theme(
        "supply-trajectory",
        "Where supply is heading",
        "Is supply tightening or loosening, and in which price bands?",
        rests_on_listings=True,
    ),
    Theme(
        "whats-changing",
        "What is changing here",
        "What is shifting in this place: development, water, jobs, the local news?",
    ),
)
