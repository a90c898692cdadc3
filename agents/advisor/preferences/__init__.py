"""What one buyer likes, learnt from their reactions alone. Pure functions: the same reactions give the same taste."""

from agents.advisor.preferences.leanings import Leaning
from agents.advisor.preferences.reactions import Reaction
from agents.advisor.preferences.reasons import Reason
from agents.advisor.preferences.space import Space
from agents.advisor.preferences.taste import Taste, fit
from agents.advisor.preferences.traits import TRAITS

__all__ = ["TRAITS", "Leaning", "Reaction", "Reason", "Space", "Taste", "fit"]
