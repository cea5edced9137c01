"""The app in the engines that are not Chromium's."""

import pytest
from at_the_page import answer_until_the_end, begin, owner_of, screen
from other_browsers import firefox, webkit


@pytest.mark.sweep
@pytest.mark.parametrize("started", [firefox, webkit])
def test_a_diagnosis_and_its_printed_report(started, hosted, tmp_path):
    with started(tmp_path) as hands:
        hands.go(hosted)
        begin(hands, "1999 Daewoo Lanos", "The fan never comes on")
        answer_until_the_end(hands, owner_of("cherokee", "fan_relay:coil-open"))
        assert screen(hands)["standing"]["kind"] == "normal"
        hands.wait_until("navigator.serviceWorker.controller")
        hands.tap('//a[.="Report"]')
        hands.wait_until("document.querySelector('#report li')")
        printed = " ".join(hands.printed(tmp_path).split())
    for words in ("Fan diagnosis: 1999 Daewoo Lanos", "and the fans work", "What was tested", "the fan relay"):
        assert words in printed
    for words in ("Save the report", "Open…", "Options"):
        assert words not in printed
