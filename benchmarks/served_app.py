"""How long a slider takes to redraw the schematic, alone and while another visitor runs diagnoses."""

import threading
from statistics import median

import httpx
from serving import chromium, served_app

# From the input event until the new drawing is in the page and laid out.
DRAG = """async () => {
  const slider = document.querySelector('input[aria-label=Coolant]'), sheet = document.querySelector('.sheet');
  const times = [];
  for (let step = 0; step < 60; step++) {
    const start = performance.now();
    const drawn = new Promise((done) =>
      new MutationObserver((_, me) => done(me.disconnect())).observe(sheet, { childList: true }));
    slider.value = 85 + step % 30;
    slider.dispatchEvent(new Event('input'));
    await drawn;
    sheet.firstChild.getBBox();
    times.push(performance.now() - start);
    await new Promise(requestAnimationFrame);
  }
  return times;
}"""


def keep_diagnosing(address, stop):
    """Each case has another stop_at, so that none is answered from a cache."""
    for tenths in range(1000):
        question = {
            "complaint": "never-runs",
            "answers": {"hottest": "high"},
            "tools": ["meter"],
            "stop_at": f"{100 + tenths / 97} C",
        }
        assert (
            "step"
            in httpx.post(f"{address}api/complain", json={"system": {"name": "lf1"}, **question}, timeout=60).json()
        )
        if stop.is_set():
            return


def main():
    with served_app() as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        for name in ("prizm", "lf1"):
            page.goto(f"{address}#explore?system={name}")
            page.reload()
            page.wait_for_selector("svg.schematic")
            alone, stop = median(page.evaluate(DRAG)), threading.Event()
            (other := threading.Thread(target=keep_diagnosing, args=(address, stop))).start()
            page.wait_for_timeout(2000)
            beside = median(page.evaluate(DRAG))
            stop.set()
            other.join()
            print(f"{name}: median redraw {alone:.0f} ms alone, {beside:.0f} ms beside a diagnosis")


if __name__ == "__main__":
    main()
