"""A simulated owner at the page: what they tap and type, in any browser that a `Hands` can drive."""

import json
import time

import numpy as np
from owners import Owner

from fanwright.case.file import entry_in, read_case
from fanwright.diagnosis.owner.hidden_car import HiddenCar
from fanwright.diagnosis.result import Diagnosis
from fanwright.loading.loader import load
from fanwright.observations.trying import CURED, IN_VAIN
from fanwright.system.faults import faults_named
from fanwright.system.outside_faults import outside_faults

MOST_STEPS = 45
TOOLS = ("Multimeter", "Test light", "Fused jumper wire")
CASE = "JSON.parse(localStorage['fanwright.case.' + new URLSearchParams(location.hash.split('?')[1]).get('id')])"
_TEXT_SHOWN = "JSON.parse(JSON.parse(localStorage['fanwright.screen']).key).text"
_TEXT_ASKED_ABOUT = f"(({{ text, turn }}) => turn?.isOpen ? turn.before : text)({CASE})"
_IS_IDLE = "document.querySelector('#standing') && !document.querySelector('[inert], .waiting')"
_IS_SETTLED = f"{_IS_IDLE} && {_TEXT_SHOWN} === {_TEXT_ASKED_ABOUT}"


class Hands:
    """In Chromium, through Playwright."""

    def __init__(self, page):
        self.page = page

    def tap(self, xpath):
        self.page.click(f"xpath={xpath}")

    def type(self, xpath, text):
        self.page.fill(f"xpath={xpath}", text)

    def value(self, expression):
        return self.page.evaluate(expression)

    def wait_until(self, expression, seconds=180):
        deadline = time.monotonic() + seconds
        while not self.value(f"Boolean({expression})"):
            assert not (trouble := self.value("document.querySelector('#trouble, #refusal')?.textContent")), trouble
            assert time.monotonic() < deadline, expression
            time.sleep(0.02)


def owner_of(description, fault, seed=1):
    system = load(description)
    faults = faults_named(system, [fault], outside_faults(system))
    return Owner(HiddenCar(system, faults, np.random.default_rng(seed)), None)


def button(words):
    return f'//button[starts-with(normalize-space(), "{words}")]'


def begin(hands, car, complaint, fans=1, tools=TOOLS, at_each=lambda: None):
    """From the first screen to the first test. Of all but the fans, they are not sure."""
    hands.type('//input[@aria-label="What is the car?"]', car)
    hands.tap(button(complaint))
    hands.wait_until("document.querySelector('.page-tools')")
    for tool in tools:
        if not hands.value(f"document.evaluate('//label[.//strong=\"{tool}\"]/input', document).iterateNext().checked"):
            hands.tap(f'//label[.//strong="{tool}"]')
    hands.tap(button("Go on"))
    for number in range(10):
        is_asked = f"location.hash.endsWith('number={number}') && document.querySelector('#answer, .next')"
        hands.wait_until(f"({is_asked} && !document.querySelector('[inert]')) || ({_IS_SETTLED})")
        if not hands.value("location.hash").startswith("#question"):
            return
        if hands.value("Boolean(document.querySelector('.review'))"):
            hands.tap(button("That is right"))
            continue
        read_on(hands, at_each)
        counts_fans = "How many" in hands.value("document.querySelector('#prompt').textContent")
        hands.tap(
            f'//button[@value="{fans}"]' if counts_fans else '(//*[@id="answer"]//button[@type="button"])[last()]'
        )


def kept_case(hands):
    return hands.value(CASE)


def text_shown(hands):
    return hands.value(_TEXT_SHOWN)


def screen(hands):
    hands.wait_until(_IS_SETTLED)
    return json.loads(hands.value("localStorage['fanwright.screen']"))["screen"]


def read_on(hands, at_each=lambda: None):
    """Tap through the instructions, up to the one that has the answers. `at_each` is called at every one."""
    at_each()
    while hands.value("Boolean(document.querySelector('button.next'))"):
        hands.tap('//button[contains(@class, "next")]')
        at_each()


def answer_until_the_end(hands, owner, at_each=lambda: None):
    """Do each test and each repair, and return the seconds that each step took to work out."""
    seconds = []
    while (task := (shown := screen(hands))["task"]) and not shown["ending"]:
        assert len(seconds) < MOST_STEPS
        case = read_case(kept_case(hands)["text"], "the case", load)
        for question, written in zip(task["questions"], _answers(owner, case, shown), strict=True):
            read_on(hands, at_each)
            before = kept_case(hands)["text"]
            _give(hands, question, written)
            took = _until_the_next_screen(hands, before)
            if not kept_case(hands)["turn"]["isOpen"]:
                break
        seconds.append(took)
    return seconds


def _answers(owner, case, shown):
    """As a case would write them. A proven repair has just one button."""
    step = entry_in(case, shown["task"]["step"], answered=False)
    if shown["task"].get("is_a_repair"):
        diagnosis = Diagnosis(case)
        has_helped = owner.does(diagnosis.action.fix, diagnosis.case)
        return [CURED if has_helped else IN_VAIN] if step.observations else [""]
    answers = owner.answers(step, load(shown["system"]))
    return [each.scale.write(answers[each]) if each in answers else None for each in step.observations]


def _give(hands, question, written):
    said = ("yes" if written else "no") if isinstance(written, bool) else written
    if said is None:
        hands.tap('//button[contains(@class, "skip")]')
    elif str(said) in dict(question["choices"]):
        hands.tap(f'//*[@id="answer"]//button[@value="{said}"]')
    else:
        hands.type('//*[@id="answer"]//input', " ".join(said) or "none" if isinstance(said, list) else str(said))
        hands.tap(button("Answer"))


def _until_the_next_screen(hands, text_before):
    start = time.perf_counter()
    hands.wait_until(f"{_IS_SETTLED} && {CASE}.text !== {json.dumps(text_before)}")
    return time.perf_counter() - start
