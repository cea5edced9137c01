"""What to do at the roadside. The app shows it before Python has loaded, so it depends on nothing about the car."""

TITLE = "It is overheating now"
STEPS = (
    (
        "Stop",
        "Pull over as soon as it is safe, and switch the engine off. With steam, a red lamp or the needle in the red, "
        "a few more minutes can ruin it.",
    ),
    (
        "Until you can stop",
        "Turn the A/C off, and the heater to full heat and full fan, with the windows open. The heater is a small "
        "second radiator.",
    ),
    (
        "Do not touch",
        "Never open the radiator's or the coolant bottle's cap while it is hot: it sprays boiling coolant. Leave the "
        "hood shut while there is steam. With smoke or flames, get everyone away and call the fire service.",
    ),
    (
        "When it is safe to look",
        "After at least 30 minutes, with no steam, and the thick top hose cool enough to hold. A fan can start with "
        "the key out, so keep clear of it. If the coolant is low, open the cap slowly through a cloth, and add "
        "coolant or water.",
    ),
    (
        "Have it towed if",
        "It steamed, lost power or knocked; coolant pours out, or will not stay up; a belt is off; the oil is milky; "
        "or the needle climbs again.",
    ),
    (
        "Otherwise",
        "You may drive it a short way to somewhere safe: gently, with the heater on, and out of queues. Stop as soon "
        "as the needle rises above its usual place. Then find the cause here, before you drive it again.",
    ),
)
