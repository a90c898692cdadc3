"""Plain statements, read by code. Doing nothing is better than guessing."""

from agents.advisor.statements.message import Understood, understand
from agents.advisor.statements.passes import complaints, reasons_in

__all__ = ["Understood", "complaints", "reasons_in", "understand"]
