"""What a household likes, learned from its reactions. The same reactions give the same tastes."""

from agents.advisor.preferences.leaning import Leaning
from agents.advisor.preferences.reactions import HOUSEHOLD, Reaction, Stated
from agents.advisor.preferences.space import Space
from agents.advisor.preferences.tastes import Tastes, fit

__all__ = ["HOUSEHOLD", "Leaning", "Reaction", "Space", "Stated", "Tastes", "fit"]
