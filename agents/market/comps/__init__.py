"""What a home is worth, from earlier, nearby, similar sales. Pure functions; docs/estimates.md has the method."""

from agents.market.comps.accuracy import Backtest, backtest
from agents.market.comps.appraiser import Appraiser
from agents.market.comps.earlier import Earlier
from agents.market.comps.estimate import Comp, Estimate, Factor

__all__ = ["Appraiser", "Backtest", "Comp", "Earlier", "Estimate", "Factor", "backtest"]
