"""A source made of parts that fail separately, such as feeds or towns."""

from collections.abc import Awaitable, Callable, Iterable, Sequence

from connectors.errors import Blocked, CapReached, SourceFailed
from connectors.records import Harvest

Part = tuple[str, Callable[[], Awaitable[Harvest]]]
_Failure = tuple[str, SourceFailed]


async def gather(parts: Iterable[Part]) -> Harvest:
    """Join the facts and stories of the parts that work, and warn of the rest. Fail if all do."""
    harvests: list[Harvest] = []
    failures: list[_Failure] = []
    for name, fetch in parts:
        try:
            harvests.append(await fetch())
        except CapReached:
            raise  # a fetch that was cut short must be made again, and not pass for whole
        except SourceFailed as error:
            failures.append((name, error))
    if failures and not harvests:
        raise _as_one(failures)
    facts = [fact for harvest in harvests for fact in harvest.facts]
    stories = {story.key: story for harvest in harvests for story in harvest.stories}
    warnings = [f"{name}: {error}" for name, error in failures]
    warnings += [warning for harvest in harvests for warning in harvest.warnings]
    return Harvest(facts=tuple(facts), stories=tuple(stories.values()), warnings=tuple(warnings))


async def probe_all(parts: Iterable[tuple[str, Callable[[], Awaitable[object]]]]) -> None:
    """Try every part and name each that fails, since a fetch would carry on without it."""
    failures: list[_Failure] = []
    for name, probe in parts:
        try:
            await probe()
        except SourceFailed as error:
            failures.append((name, error))
    if failures:
        raise _as_one(failures)


def _as_one(failures: Sequence[_Failure]) -> SourceFailed:
    text = " ".join(f"{name}: {error}" for name, error in failures)
    if all(isinstance(error, Blocked) for _, error in failures):
        return Blocked(text)
    return SourceFailed(text)
