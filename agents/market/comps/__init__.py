"""What a home is worth, from earlier, nearby, similar sales. Pure functions; docs/estimates.md has the method."""

from agents.market.comps.accuracy import Backtest, backtest
from agents.market.comps.appraiser import Appraiser
from agents.market.comps.earlier import earlier_comps
from agents.market.comps.estimate import Comp, Estimate, Factor

__all__ = ["Appraiser", "Backtest", "Comp", "Estimate", "Factor", "backtest", "earlier_comps"]
