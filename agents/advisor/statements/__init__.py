"""Plain statements, read by code. Doing nothing is better than guessing."""

from agents.advisor.statements.loans import terms
from agents.advisor.statements.message import Understood, understand
from agents.advisor.statements.passes import complaints, reasons_in
from agents.advisor.statements.spelling import sentences
from agents.advisor.statements.trips import destination

__all__ = [
    "Understood",
    "complaints",
    "destination",
    "reasons_in",
    "sentences",
    "terms",
    "understand",
]
