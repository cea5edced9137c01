"""What to do, where that is no test: a repair's card, nothing, or a workshop with what to ask for."""

from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.prices import WORKSHOP_USD
from fanwright.diagnosis.referral import leading_suspects, tests_to_ask_for
from fanwright.diagnosis.result import Diagnosis
from fanwright.render.blocks import Block, Heading, Items, Paragraph, sentence
from fanwright.render.diagnosis.outcomes import percent
from fanwright.render.diagnosis.repair_card import card_blocks, cards, price_words
from fanwright.text import listed

_COME_BACK = (
    "If the trouble goes on or gets worse, or the needle rises above its usual place, take the report to a workshop."
)


def ending_blocks(diagnosis: Diagnosis) -> list[Block]:
    match diagnosis.action.do:
        case Do.TEST:
            return []
        case Do.NOTHING:
            return [
                Heading("Do nothing more" if diagnosis.repair_check else "Do nothing"),
                Paragraph(f"{_why_nothing(diagnosis)}{_COME_BACK}"),
            ]
        case Do.WORKSHOP:
            return _workshop(diagnosis)
    return [
        *(block for card in cards(diagnosis) for block in card_blocks(card)),
        *map(Paragraph, tool_advice(diagnosis)),
    ]


def _why_nothing(diagnosis: Diagnosis) -> str:
    return (
        ""
        if diagnosis.verdict == "normal"
        else "It is not cleared, but to search further would cost more than it risks. "
    )


def _workshop(diagnosis: Diagnosis) -> list[Block]:
    title = "Get one cheap tool, or take it to a workshop" if diagnosis.tool else "Take it to a workshop"
    fee = f"A workshop's diagnosis costs about ${WORKSHOP_USD:g}, by our estimate. Bring the report, and ask for:"
    return [Heading(title), *map(Paragraph, (*tool_advice(diagnosis), fee)), *request_blocks(diagnosis)]


def request_blocks(diagnosis: Diagnosis) -> list[Block]:
    case, asked = diagnosis.case, Items([sentence(test) for test in tests_to_ask_for(diagnosis)])
    suspects = (
        f"{case.group_words(fix.groups[0], fix.job.name)} ({percent(fix.chance)})"
        for fix in leading_suspects(diagnosis)
    )
    return [asked, *(Paragraph(f"We suspect {words}.") for words in [listed(suspects, "or")] if words)]


def tool_advice(diagnosis: Diagnosis) -> list[str]:
    if not (tool := diagnosis.tool):
        return []
    return [f"With {tool.words}, for about {price_words(*tool.price_usd)}, you could likely settle it yourself."]
