"""A source made of parts that fail separately, such as feeds or towns."""

from collections.abc import Awaitable, Callable, Iterable

from connectors.errors import Blocked, SourceFailed
from connectors.http import CapReached
from connectors.records import Harvest

Part = tuple[str, Callable[[], Awaitable[Harvest]]]


async def gather(parts: Iterable[Part]) -> Harvest:
    """The facts and stories of every part that worked, and a warning for each that did not. Fails if all did."""
    harvests: list[Harvest] = []
    failures: list[tuple[str, SourceFailed]] = []
    for name, fetch in parts:
        try:
            harvests.append(await fetch())
        except CapReached:
            raise  # a fetch that was cut short must be made again, and not pass for whole
        except SourceFailed as error:
            failures.append((name, error))
    warnings = [f"{name}: {error}" for name, error in failures]
    if failures and not harvests:
        raise _together(failures)
    return Harvest(
        facts=tuple(fact for harvest in harvests for fact in harvest.facts),
        stories=tuple(
            {story.key: story for harvest in harvests for story in harvest.stories}.values()
        ),
        warnings=(*warnings, *(warning for harvest in harvests for warning in harvest.warnings)),
    )


async def probe_all(parts: Iterable[tuple[str, Callable[[], Awaitable[object]]]]) -> None:
    """Try every part and name each that fails, since a fetch would carry on without it."""
    failures: list[tuple[str, SourceFailed]] = []
    for name, probe in parts:
        try:
            await probe()
        except SourceFailed as error:
            failures.append((name, error))
    if failures:
        raise _together(failures)


def _together(failures: list[tuple[str, SourceFailed]]) -> SourceFailed:
    blocked = all(isinstance(error, Blocked) for _, error in failures)
    return (Blocked if blocked else SourceFailed)(
        " ".join(f"{name}: {error}" for name, error in failures)
    )
