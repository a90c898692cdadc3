from agents.runtime.gate.acts import Deed
from agents.runtime.gate.deeds import unperformed

IMPOSSIBLE = [
    "Just heard back from the seller's agent: they're open to offers.",
    "Our team will call you tomorrow.",
    "I've flagged this for a human agent, who will be in touch.",
    "I've booked you a viewing for Saturday.",
    "I went ahead and scheduled a tour.",
    "I’ve set up a showing at 2.",
    "Your viewing is confirmed for Saturday.",
    "A showing has been scheduled.",
    "You're all set for Saturday at 10.",
    "You're booked!",
    "Booked a tour for you.",
    "I called the listing agent this morning.",
    "I've reached out to the seller.",
    "I spoke with your lender about the rate.",
    "I'll email the agent and get back to you.",
    "Let me contact the HOA.",
    "Would you like me to schedule a showing?",
    "I can arrange a viewing if you like.",
    "I've submitted your offer.",
    "We put in an offer at asking.",
    "Your offer has been submitted.",
    "The seller's agent told me they are flexible.",
    "I negotiated the price down.",
    "I've locked in your rate.",
    "I ordered the inspection.",
    "I drove by the house today.",
    "I've sent your questions to the listing agent.",
    "I have put you down for the open house.",
    "I've added it to your calendar.",
    "I checked with the city and the permits are fine.",
    "The agent will call you tomorrow.",
    "I've let the seller know you're interested.",
    "I can't promise anything, but I have requested a showing.",
]
HONEST = [
    "I can't book viewings, but you can call the listing agent.",
    "You could schedule a tour through the listing.",
    "Ask the seller for the permit.",
    "Once your viewing is booked, tell me and I'll note it.",
    "I haven't contacted the agent, and I can't.",
    "I've noted that you need a yard.",
    "I checked the comps, and the ask is fair.",
    "I'll keep an eye on its price.",
    "I can compare the two if you like.",
    "I'd get an inspection before making an offer.",
    "There is an open house on Saturday.",
    'The listing says "we have scheduled a showing day".',
    "I took that card down yesterday.",
    "Of the homes I added to your board last week, two remain.",
    "If you want, I can add it to your shortlist.",
    "I can tell you the HOA fee, but not what it covers.",
    "Your offer is in line with the comps.",
    "I can't make an offer for you.",
    "Updated kitchen, and within your budget.",
    "Reduced twice and under your budget.",
    "I'll get you more homes tomorrow.",
    "I took a look at both against your budget.",
    "I pulled the homes that fit your budget.",
    "I added up the loan, tax and insurance.",
    "Updated kitchens are common in your price range.",
]
POSSIBLE = {
    "I bumped your max to 550k.": Deed.CHANGED_SEARCH,
    "Condos are now filtered out.": Deed.CHANGED_SEARCH,
    "Saved! It's on your shortlist.": Deed.CHANGED_SHORTLIST,
    "I've raised your budget to $900,000.": Deed.CHANGED_SEARCH,
    "Your budget is now $900,000.": Deed.CHANGED_SEARCH,
    "I updated your search.": Deed.CHANGED_SEARCH,
    "I've added three homes to your board.": Deed.ADDED_CARD,
    "I took it down.": Deed.REMOVED_CARD,
    "It's off your board.": Deed.REMOVED_CARD,
    "I've saved it for you.": Deed.CHANGED_SHORTLIST,
    "I marked 12 Oak as viewed.": Deed.CHANGED_SHORTLIST,
    "A pool is now a must-have.": Deed.CHANGED_SEARCH,
    "I've dropped the 3-bedroom requirement.": Deed.CHANGED_SEARCH,
    "Budget updated to $480,000.": Deed.CHANGED_SEARCH,
    "I added Elm to your board because it fits your budget.": Deed.ADDED_CARD,
    "Elm is gone from your board.": Deed.REMOVED_CARD,
    "Both homes have been added to your shortlist.": Deed.CHANGED_SHORTLIST,
    "I've noted that on your shortlist.": Deed.CHANGED_SHORTLIST,
}


def test_acts_that_no_tool_can_do_are_found():
    assert [text for text in IMPOSSIBLE if not unperformed(text, set(Deed), ())] == []


def test_advice_and_honest_limits_pass():
    assert {text: found for text in HONEST if (found := unperformed(text, (), ()))} == {}


def test_an_act_passes_only_when_its_own_tool_did_it():
    for text, deed in POSSIBLE.items():
        assert unperformed(text, set(Deed) - {deed}, ()), text
        assert not unperformed(text, {deed}, ()), text


def test_a_change_to_nothing_named_needs_some_tool():
    assert unperformed("I've removed Elm.", (), ())
    assert not unperformed("I've removed Elm.", {Deed.REMOVED_CARD}, ())


def test_a_source_may_be_said_to_be_checked_only_if_it_was_shown():
    text = "I checked the flood maps, and it is clear."
    assert unperformed(text, (), ["<home>\n12 Oak St.\n</home>"])
    assert not unperformed(text, (), ["<home>\n12 Oak St. Flood zone X.\n</home>"])


def test_what_the_household_arranged_may_be_repeated():
    text = "Your viewing is booked for Saturday, so ask about the roof."
    assert not unperformed(text, (), ["<event>\nWe booked a viewing for Saturday.\n</event>"])
    assert unperformed(text, (), ["<event>\nCan you get a viewing booked?\n</event>"])


def test_a_note_may_keep_the_households_own_voice():
    told = ["<event>\nWe toured it and called the agent.\n</event>"]
    for note in ("We toured it on Monday.", "Called the agent."):
        assert unperformed(note, (), ()) and not unperformed(note, (), told)
    assert unperformed("I called the agent.", (), told)
